extends "case.gd"


func test_time_follows_the_pause_and_the_time_scale():
	await wait(1)
	var before = world.get_time()
	get_tree().paused = true
	await wait(1)
	equal(world.get_time(), before)
	get_tree().paused = false
	Engine.time_scale = 3.0
	await wait(1)
	equal(roundi(world.get_time() - before), 3)


func test_a_line_lasts_its_duration_and_is_followed_up():
	var ended = []
	world.line_ended.connect(func(own): ended.append(own.id))
	var line = world.respond("call", "mara")
	equal([line.who, line.speaker, line.rule, line.audio], ["mara", "Mara", "calls", "call"])
	equal(world.respond("call", "mara"), null)
	await wait(line.duration - 0.1)
	equal([heard.size(), ended], [1, []])
	await wait(0.5)
	equal([heard.size(), ended], [2, ["anyone_there"]])


func test_an_urgent_line_cuts_in_and_has_its_action():
	var actions = []
	world.action_started.connect(func(action): actions.append([action.who, action.name, action.args.at]))
	var first = world.respond("call", "mara")
	world.respond("warn", "mara")
	await wait(0.1)
	equal([first.is_playing, world.get_lines().map(str)], [false, ["Mara: Fire!"]])
	equal(actions, [["mara", "point", "barn"]])


func test_what_is_refused_is_a_fault_and_changes_nothing():
	world.set_fact("health", 30, "mara")
	for unfit in ["lots", Vector2.ONE, NAN]:
		world.set_fact("health", unfit, "mara")
		take_fault("health")
	equal(world.get_fact("health", "mara"), 30.0)
	for damaged in [{}, {"version": 1, "world": "{", "screen": "{}"}]:
		equal(world.load_state(damaged), false)
		take_fault("save")


func test_a_function_is_asked_and_can_give_a_character():
	var otis = add_character("Otis")
	world.set_function("can_see", func(who, other): return [who, other] == ["mara", "hero"])
	world.set_function("nearest", otis.get_parent)
	equal(world.respond("noise", "mara", "hero").text, "Look, Otis!")
	equal(world.respond("noise", "otis", "hero").text, "Who's there?")
	world.set_function("can_se", func(): return true)
	take_fault("did you mean `can_see`")


func test_a_function_that_calls_the_world_or_gives_nonsense_is_a_fault():
	world.set_function("can_see", func(who, _other): return [world.get_fact("health", who)])
	equal(world.respond("noise", "mara", "hero").text, "Who's there?")
	take_fault("cannot call the world")
	take_fault("which is not a number")


func test_an_error_in_a_function_is_a_fault():
	expected_error = "no eyes"
	world.set_function("can_see", _blind)
	var said = world.respond("noise", "mara", "hero").text
	if said != "Who's there?" or "no eyes" not in str(faults.pop_front()):
		expected_error = ""


func test_a_function_that_awaits_is_a_fault_and_the_world_goes_on():
	expected_error = "async"
	world.set_function("can_see", func(_who, _other): await wait(0))
	equal(world.respond("noise", "mara", "hero").text, "Who's there?")
	take_fault("can_see")
	await wait(0.1)
	equal(world.get_fact("health", "mara"), 100.0)


func test_a_function_that_takes_too_few_arguments_is_a_fault():
	expected_error = "argument"
	world.set_function("can_see", func(_who): return true)
	equal(world.respond("noise", "mara", "hero").text, "Who's there?")
	take_fault("argument")


func _blind(_who, _other):
	push_error("no eyes")
	return true


func test_time_can_be_skipped_and_the_world_started_again():
	world.respond("call", "mara")
	world.pass_time(3600)
	equal([world.get_lines(), world.get_time() >= 3600], [[], true])
	world.set_fact("health", 5, "mara")
	world.restart()
	equal([world.get_fact("health", "mara"), world.get_time()], [100.0, 0.0])


func test_saving_a_rule_file_reloads_it_and_an_error_leaves_the_old_rules():
	if not OS.has_feature("editor"):
		equal(FileAccess.file_exists("res://story/story.yaml"), false)
		return
	var path = "res://story/extra.yaml"
	world.set_fact("health", 7, "mara")
	FileAccess.open(path, FileAccess.WRITE).store_string("rules: [{on: new, say: '{health} left.'}]")
	await wait_until(func(): return world.request({"op": "peek", "on": "new", "who": "mara"}).say != null)
	FileAccess.open(path, FileAccess.WRITE).store_string("\nrules: [{on: new, sya: Hi.}]")
	await wait_until(func(): return not faults.is_empty())
	take_fault("res://story/extra.yaml:2")
	equal(world.respond("new", "mara").text, "7 left.")
	await wait(2)
	DirAccess.remove_absolute(path)
	world.rules.refresh()


func test_the_overlay_explains_queries_and_follow_ups():
	var overlay = QuipDebugOverlay.new()
	overlay.works_in_release = true
	add_child(overlay)
	world.respond("call", "mara")
	await wait(2)
	equal("on hear: answers" in overlay.list.get_item_text(0), true)
	world.respond("hurt", "mara")
	await press_key(KEY_F3)
	equal([overlay.visible, "mara on hurt: nothing" in overlay.list.get_item_text(0)], [true, true])
	equal("health is 100" in overlay.details.text, true)
