extends "case.gd"


func test_it_takes_facts_from_its_parent_even_in_the_frame_that_they_change():
	var mara = add_character("Mara", Vector2(3, 8), {"properties": ["health", "height = position:y"]})
	equal(mara.respond("hurt"), null)
	mara.get_parent().health = 20
	equal(mara.respond("hurt").text, "Ow.")
	mara.get_parent().position.y = 12
	await wait(0.1)
	equal(mara.get_fact("height"), 12.0)


func test_it_is_absent_once_it_has_left_and_keeps_its_facts_unless_it_is_temporary():
	for is_temporary in [false, true]:
		var settings = {"kind": "rat", "is_temporary": is_temporary}
		var rat = add_character("GreyRat", Vector2.ZERO, settings)
		rat.set_fact("health", 3)
		var line = rat.respond("greet")
		equal([line.who, line.text], ["grey_rat", "Eek."])
		rat.get_parent().free()
		await wait(0.1)
		equal([line.is_playing, world.respond("greet", "grey_rat")], [false, null])
		rat = add_character("GreyRat", Vector2.ZERO, settings)
		equal(rat.get_fact("health"), 100.0 if is_temporary else 3.0)
		rat.get_parent().free()


func test_a_node_that_is_moved_to_another_parent_stays_in_the_cast():
	var mara = add_character("Mara")
	mara.get_parent().reparent(screen)
	equal([world.find_character("MARA") == mara, mara.respond("call") != null], [true, true])


func test_earshot_comes_from_positions_in_2d_and_in_3d():
	for unit in [Vector2.RIGHT, Vector3.FORWARD]:
		var mara = add_character("Mara", unit, {"earshot": 10.0})
		var otis = add_character("Otis", unit * 20)
		heard.clear()
		mara.respond("call")
		await wait(9)
		equal(heard.size(), 1)
		otis.get_parent().position = unit * 9
		mara.respond("call")
		await wait(9)
		equal([heard.size(), heard.back().left(4)], [3, "Otis"])
		mara.get_parent().free()
		otis.get_parent().free()


func test_a_step_of_a_plan_waits_for_its_report_through_a_save():
	var mara = add_character("Mara")
	var steps = []
	mara.step_started.connect(func(action): steps.append(action.name))
	equal(mara.plan("go_home"), ["walk"])
	mara.set_wants("go_home")
	await wait(5)
	world.load_state(world.save_state())
	equal([steps, mara.get_steps()[0].name, mara.get_fact("is_home")], [["walk"], "walk", false])
	mara.report("walk")
	await wait(0.1)
	equal(mara.get_fact("is_home"), true)


func test_a_step_that_is_no_longer_wanted_is_cancelled():
	var mara = add_character("Mara")
	var cancelled = []
	mara.step_cancelled.connect(cancelled.append)
	for is_wanted in [true, false]:
		mara.set_wants("go_home", is_wanted)
		await wait(0.5)
	equal(cancelled, ["walk"])


func test_an_emotion_is_told_as_it_rises_and_fades():
	var mara = add_character("Mara")
	var anger = []
	mara.emotion_changed.connect(func(emotion, intensity): anger.append([emotion, roundi(intensity)]))
	add_character("Otis").raise("shove", mara.get_parent())
	await wait(0.5)
	equal([anger, mara.get_strongest_emotion()], [[["anger", 5]], "anger"])
	world.pass_time(3600)
	await wait(0.5)
	equal([anger.back(), mara.get_emotions().size()], [["anger", 0], 0])


func test_the_quick_start_talks_with_no_code():
	world.free()
	var scene = load("res://quick_start.tscn").instantiate()
	add_child(scene)
	var box = scene.get_node("CanvasLayer/QuipDialogueBox")
	var bubbles = scene.get_node("CanvasLayer/QuipBubbles")
	await wait_until(func(): return bubbles.get_bubbles().size() == 1)
	await press_key(KEY_ENTER)
	await wait(2)
	equal([box.speaker.text, box.typewriter.text, box.menu.get_child_count()], ["guard", "Halt! Who goes there?", 2])
	await press_key(KEY_ENTER)
	await wait(2)
	equal(box.typewriter.text, "They all say that.")
	await press_key(KEY_ENTER)
	equal(box.visible, false)


func test_a_property_follows_what_a_rule_does_to_its_fact():
	var mara = add_character("Mara", Vector2.ZERO, {"properties": ["health"]})
	mara.respond("cut")
	await wait(0.1)
	mara.get_parent().health -= 5
	await wait(0.1)
	equal([mara.get_parent().health, mara.get_fact("health")], [65, 65.0])
