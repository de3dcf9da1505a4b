extends "case.gd"

var box = QuipDialogueBox.new()


func _ready():
	super()
	add_to_screen(box)


func shown():
	return box.typewriter.get_parsed_text()


func go_to_the_menu():
	world.talk("talk", "mara", "hero")
	await wait(3)
	await press_key(KEY_SPACE)
	await wait(3)


func test_a_line_is_typed_and_waits_for_the_player():
	var faces = {"mara": PlaceholderTexture2D.new(), "mara/stern": PlaceholderTexture2D.new()}
	box.portraits.assign(faces)
	world.talk("talk", "mara", "hero")
	await wait(0.2)
	equal([box.visible, box.speaker.text, box.typewriter.visible_characters < 12], [true, "Mara", true])
	equal(box.portrait.texture == faces["mara/stern"], true)
	await press_key(KEY_ENTER)
	await wait(30)
	equal([shown(), box.typewriter.is_typing()], ["Halt, Wren. Nobody crosses after dark.", false])
	await click(box)
	equal([shown().left(8), box.portrait.texture == faces["mara"]], ["The toll", true])


func test_the_menu_opens_under_the_question_and_keys_pass_over_a_greyed_out_choice():
	await go_to_the_menu()
	equal(
		[shown().left(8), box.menu.get_children().map(func(own): return own.disabled)],
		["The toll", [false, true, false]]
	)
	await press_key(KEY_DOWN)
	await press_key(KEY_ENTER)
	await wait(1)
	equal([shown(), box.menu.visible], ["Then swim.", false])
	await press_key(KEY_ENTER)
	equal([box.visible, world.is_in_dialogue()], [false, false])


func test_a_gamepad_goes_on_and_chooses():
	world.talk("talk", "mara", "hero")
	await wait(3)
	await press_button(JOY_BUTTON_A)
	await wait(3)
	await press_button(JOY_BUTTON_DPAD_UP)
	await press_button(JOY_BUTTON_A)
	equal(shown(), "Then swim.")


func test_the_mouse_takes_a_choice_that_has_just_become_available():
	await go_to_the_menu()
	var made = []
	world.choice_made.connect(func(line): made.append(line.text))
	await click(box.menu.get_child(1))
	equal(made, [])
	world.set_fact("has_ruby", true, "mara")
	await wait(0.1)
	await click(box.menu.get_child(1))
	equal([made, box.visible], [["Would a ruby do?"], false])


func test_the_action_of_a_choice_is_told_once():
	var actions = []
	world.action_started.connect(func(action): actions.append(action.name))
	await go_to_the_menu()
	await press_key(KEY_ENTER)
	equal([actions, shown()], [["pay"], "On you go."])


func test_a_timed_menu_takes_its_default():
	await go_to_the_menu()
	var bar = box.menu.get_child(-1, true)
	equal(bar.value > 0.7 and bar.value < 1.0, true)
	await wait(10)
	equal([shown(), box.menu.visible], ["Then swim.", false])


func test_it_can_go_on_by_itself():
	box.auto_advance = true
	world.talk("talk", "mara", "hero")
	await wait(30)
	equal([heard.back(), box.visible], ["Mara: Then swim.", false])


func test_it_works_while_the_game_is_paused():
	get_tree().paused = true
	await go_to_the_menu()
	await press_key(KEY_ENTER)
	equal(shown(), "On you go.")


func test_markup_becomes_bbcode_and_a_name_does_not():
	world.set_fact("alias", "[img]x[/img]")
	var line = world.talk("style", "mara")
	equal(line.to_bbcode(), "[b]No, [i]never[/i][/b][i] again[/i], [color=red][lb]img]x[lb]/img][/color].")
	await wait(1)
	equal([shown(), box.typewriter.visible_characters], [line.text, "No, never again,".length()])


func test_a_save_in_json_restores_the_line_and_then_the_menu():
	world.talk("talk", "mara", "hero")
	var saves = [JSON.stringify(world.save_state())]
	box.advance()
	box.advance()
	await wait(3)
	saves.append(JSON.stringify(world.save_state()))
	world.restart()
	equal(box.visible, false)
	world.load_state(JSON.parse_string(saves[0]))
	await wait(20)
	equal([box.visible, shown().left(4), box.menu.visible], [true, "Halt", false])
	world.load_state(JSON.parse_string(saves[1]))
	await wait(0.1)
	equal([box.menu.visible, box.typewriter.visible and shown().left(8) == "The toll"], [true, true])
	await press_key(KEY_ENTER)
	equal(shown(), "On you go.")


func test_the_line_on_screen_follows_the_translation_server():
	world.talk("talk", "mara", "hero")
	TranslationServer.set_locale("es")
	await wait(5)
	equal([world.get_locale(), shown()], ["es-MX", "Alto, Wren."])
	await press_key(KEY_ENTER)
	equal(shown().left(8), "The toll")


func test_a_box_that_is_freed_lets_its_line_go_on():
	world.talk("talk", "mara", "hero")
	box.free()
	await wait(1)
	equal(heard.size(), 2)


func test_a_theme_styles_it():
	var style = StyleBoxFlat.new()
	var themed = QuipDialogueBox.new()
	themed.theme = Theme.new()
	themed.theme.set_type_variation("QuipDialogueBox", "PanelContainer")
	themed.theme.set_stylebox("panel", "QuipDialogueBox", style)
	equal(add_to_screen(themed).get_theme_stylebox("panel") == style, true)


func test_a_theme_that_comes_later_styles_it():
	var theme = Theme.new()
	theme.set_stylebox("panel", "PanelContainer", StyleBoxFlat.new())
	box.theme = theme
	await wait(0.1)
	equal(box.get_theme_stylebox("panel") == theme.get_stylebox("panel", "PanelContainer"), true)


func test_a_yarn_scene_starts_while_paused_and_waits_for_a_fade_until_a_load():
	var fades = []
	world.awaited_actions = ["fade"]
	world.restart()
	world.action_started.connect(func(action): fades.append(action))
	get_tree().paused = true
	world.talk("night", "mara")
	equal(shown(), "Good night.")
	get_tree().paused = false
	box.advance()
	box.advance()
	await wait(5)
	equal([fades.back().args, box.visible, world.is_in_dialogue()], [{"1": "2"}, false, true])
	var save = world.save_state()
	fades.back().finish()
	equal([shown(), box.visible], ["Morning.", true])
	world.load_state(save)
	equal([shown(), box.visible, fades.size()], ["Morning.", true, 2])


func test_lines_that_overlap_are_shown_in_turn():
	add_character("Rat", Vector2.ZERO, {"kind": "rat"}).talk("greet")
	world.talk("poem", "otis")
	await wait(9)
	equal(shown(), "Eek.")
	box.advance()
	await wait(9)
	equal([shown().left(4), box.typewriter.get_line_count()], ["One.", 2])
	box.advance()
	equal([box.visible, world.is_in_dialogue()], [false, false])


func test_a_long_menu_scrolls():
	world.talk("order", "mara", "hero")
	await wait(0.2)
	await press_key(KEY_UP)
	var screen_area = get_viewport_rect()
	equal(screen_area.encloses(box.get_global_rect()), true)
	equal(box.get_global_rect().encloses(box.menu.get_children().back().get_global_rect()), true)


func test_a_dialogue_goes_on_through_a_change_of_scene():
	var mara = add_character("Mara")
	mara.talk("talk", add_character("Hero"))
	mara.get_parent().free()
	box.free()
	await wait(0)
	add_character("Mara")
	box = add_to_screen(QuipDialogueBox.new())
	await wait(9)
	equal([shown().left(4), heard.size()], ["Halt", 1])
