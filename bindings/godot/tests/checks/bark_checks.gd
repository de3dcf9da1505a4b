extends "case.gd"


func test_a_bubble_follows_its_speaker_under_a_camera_and_goes_with_its_line():
	var bubbles = add_to_screen(QuipBubbles.new())
	var camera = Camera2D.new()
	camera.position = Vector2(1000, 1000)
	add_child(camera)
	var mara = add_character("Mara", Vector2(1100, 1000), {"earshot": 1.0})
	mara.respond("call")
	await wait(0.1)
	var area = bubbles.get_bubbles()[0].get_global_rect()
	var speaker = get_viewport_rect().get_center() + Vector2(100, 0)
	equal([absf(area.get_center().x - speaker.x) <= 1, area.end.y < speaker.y - 48], [true, true])
	await wait(2)
	equal(bubbles.get_bubbles(), [])


func test_bubbles_do_not_cover_each_other_and_none_is_shown_behind_a_3d_camera():
	var bubbles = add_to_screen(QuipBubbles.new())
	add_child(Camera3D.new())
	for who in [["Mara", -9], ["Otis", -9], ["Hero", 9]]:
		add_character(who[0], Vector3(0, -2, who[1]), {"earshot": 0.1}).respond("hear")
	await wait(0.1)
	var all = bubbles.get_bubbles()
	equal(all.map(func(bubble): return bubble.visible), [true, true, false])
	equal(all[0].get_global_rect().intersects(all[1].get_global_rect()), false)


func test_dialogue_is_left_to_the_box():
	var bubbles = add_to_screen(QuipBubbles.new())
	add_to_screen(QuipDialogueBox.new())
	world.talk("talk", "mara", "hero")
	equal(bubbles.get_bubbles(), [])


func test_a_voice_finds_its_recording_by_locale_and_ends_the_line_with_it():
	var voice = QuipVoice.new()
	var finished = []
	add_child(voice)
	voice.finished.connect(func(own): finished.append(own.id))
	var line = add_character("Mara").respond("call")
	equal([voice.find_recording(line), line.is_held()], ["res://voice/mara/call.wav", true])
	await wait_until(func(): return heard.size() == 2)
	equal(finished, ["anyone_there"])
	TranslationServer.set_locale("es_ES")
	await wait(0.1)
	equal(voice.find_recording(line), "res://voice/es/call.wav")


func test_a_voice_plays_the_take_of_a_wording_where_there_is_one():
	var voice = QuipVoice.new()
	add_child(voice)
	var one = add_character("Mara").respond("count", null, {"crows": 1})
	var many = add_character("Otis").respond("count", null, {"crows": 3})
	equal([one.take, voice.find_recording(one)], ["count+one", "res://voice/count+one.wav"])
	equal([many.take, voice.find_recording(many)], ["count+other", "res://voice/count.wav"])


func test_a_listener_sees_and_is_told_why_of_only_the_lines_in_its_room():
	var hero = add_character("Hero", Vector2(300, 300))
	var mara = add_character("Mara", Vector2(400, 300))
	var bubbles = add_to_screen(QuipBubbles.new())
	var overlay = QuipDebugOverlay.new()
	bubbles.listener = hero
	overlay.listener = hero
	overlay.works_in_release = true
	add_child(overlay)
	hero.set_fact("room", "hall")
	for room in ["attic", "hall"]:
		mara.set_fact("room", room)
		var line = mara.respond("count", null, {"crows": 1})
		await wait(0.1)
		equal(bubbles.get_bubbles()[0].visible, room == "hall")
		equal(overlay.list.item_count, 1 if room == "hall" else 0)
		if room == "hall":
			equal([overlay.list.get_item_text(0), "it wins" in overlay.details.text], [str(line), true])
		await wait(3)


func test_two_who_say_the_same_rule_at_once_each_have_their_own_reason():
	var overlay = QuipDebugOverlay.new()
	overlay.listener = add_character("Hero")
	overlay.works_in_release = true
	add_child(overlay)
	var catches = {"Mara": 3, "Otis": 7}
	for who in catches:
		add_character(who).respond("boast", null, {"fish": catches[who]})
	await wait(5)
	equal(overlay.list.item_count, 4)
	for index in overlay.list.item_count:
		var who = "Mara" if "Mara" in overlay.list.get_item_text(index) else "Otis"
		equal("fish is %d" % catches[who] in overlay.list.get_item_metadata(index), true)


func test_a_peek_gives_a_line_that_is_not_said():
	equal(world.peek("count", "mara", "", {"crows": 1}).text, "A crow.")
	equal([world.peek("nothing_at_all", "mara"), heard, world.get_lines()], [null, [], []])
