extends Node
## Plays one whole case with keys and clicks, saving and loading in mid-sentence. With `-- --screenshots`, it also
## saves a picture of each screen.

const SEED = 3
const SUSPECTS = ["Bunce", "Gideon", "Quill", "Finch", "Pomfret", "Jem"]
const PLACES = ["Church", "Manor", "Lodge", "School", "Fairground", "Inn", "Spinney", "Pond", "Forge"]
const MOST_FRAMES = 3000

var takes_pictures = "--screenshots" in OS.get_cmdline_user_args()
var pictures = []
var checks = 0
var failures = 0

@onready var game = $Main
@onready var box = game.get_node("%Box")


func _ready():
	# With no window, the screen would be 64 pixels across.
	get_tree().root.size = Vector2i(1280, 720)
	DirAccess.remove_absolute(Main.SAVE_FILE)
	game.world.random_seed = SEED
	game.world.faulted.connect(func(fault): check(false, fault))
	# Only the frames that are saved are drawn.
	RenderingServer.render_loop_enabled = false
	await shoot("title")
	await press_key(KEY_ENTER)
	await save_and_load_in_mid_sentence()
	await chat()
	await shoot("map")
	await press_key(KEY_LEFT)
	await until(func(): return not game.village.is_travelling(), "the inspector stops walking")
	check(game.world.get_fact("place", "inspector") == "school", "an arrow key walks to the next place")
	await search("Manor")
	for who in ["Crale"] + SUSPECTS:
		await question(who, ["Where were you", "wish you ill", "Mr Crale call", "with tools", "people saying"])
	await overhear()
	var unexplained = await follow_up_lies()
	await press_key(KEY_N)
	await shoot("notebook")
	check(game.notebook.visible and get_tree().paused, "the notebook opens")
	await press_key(KEY_N)
	await try_the_pseudo_locale()
	await accuse(unexplained[0])
	print("%d passed, %d failed" % [checks - failures, failures])
	get_tree().quit(1 if failures else 0)


func save_and_load_in_mid_sentence():
	await press_key(KEY_ENTER)
	await press_key(KEY_ENTER)
	var words = box.typewriter.get_parsed_text()
	check(box.typewriter.is_typing(), "a line is half shown")
	await press_key(KEY_F5)
	await chat()
	await go_to("Pond")
	await press_key(KEY_F9)
	check(box.visible and box.typewriter.get_parsed_text() == words, "a load puts the line back")
	check(game.world.get_fact("place", "inspector") == "fairground", "a load puts the inspector back")


func try_the_pseudo_locale():
	await press_key(KEY_T)
	await say("accusation")
	await read_on()
	TranslationServer.set_locale("en_XA")
	await shoot("pseudo-menu")
	check(box.menu.get_children().all(func(button): return button.text.begins_with("«")), "the menu is translated")
	await press_key(KEY_N)
	await shoot("pseudo-notebook")
	await press_key(KEY_N)
	TranslationServer.set_locale("en")
	await frames(2)
	await say("Not yet")
	await read_on()


func overhear():
	await until(func(): return meeting_place() != null, "two suspects meet")
	await go_to(meeting_place().name)
	var bubbles = game.get_node("Screen/Bubbles")
	var is_overheard = func(bubble): return bubble.visible and bubble.line.who.capitalize() in SUSPECTS
	await until(func(): return bubbles.get_bubbles().any(is_overheard), "someone is overheard")
	await shoot("overhearing")
	await press_key(KEY_F3)
	await shoot("why")
	check(game.overlay.visible and "it wins" in game.overlay.details.text, "a key shows why that was said")
	await press_key(KEY_F3)


## Returns those whose second story leaves no sign.
func follow_up_lies():
	var unexplained = []
	for who in SUSPECTS:
		if "did not see" in alibi_of(who):
			await question(who, ["You weren't"])
			for place in PLACES:
				if "the " + place.to_lower() in alibi_of(who):
					await search(place)
		if "no sign" in alibi_of(who):
			unexplained.append(who)
	return unexplained


func accuse(who):
	var notes = game.notebook.read("page.grudge", who.to_lower()) + game.notebook.read("clue.way_in")
	await press_key(KEY_T)
	await say("accusation")
	await say(who)
	await read_on()
	await frames(60)
	await shoot("accusation")
	for word in ["rent", "notice", "insult", "ladder", "crowbar", "keys"]:
		if word in notes:
			await say(word)
	await say("is a lie")
	await say("not found")
	await read_on()
	await shoot("ending")
	check(game.cover.visible and "Case closed" in game.notebook.read("clue.verdict"), "the thief confesses")
	await press_key(KEY_ENTER)
	check(not game.cover.visible and not game.world.get_fact("world.verdict"), "a new case starts")


func question(who, questions):
	await settle()
	await click(person(who).get_global_transform_with_canvas() * Vector2(0, -150))
	await until(game.world.is_in_dialogue, "%s answers" % who)
	for words in questions:
		await say(words)
		await chat()
		if who in SUSPECTS and box.menu.get_offer():
			await shoot("questions")
	await say("That's all")
	await read_on()


func search(place):
	await go_to(place)
	await press_key(KEY_S)
	await read_on()


func go_to(place):
	await settle()
	var spot = game.village.get_node("Spots/" + place)
	await click(spot.get_global_transform_with_canvas() * Vector2(0, -120))
	await until(func(): return not game.village.is_travelling(), "the inspector gets to the %s" % place)
	await frames(2)


## Waits for the camera, the box and everyone on the map to stop moving.
func settle():
	await frames(40)
	await until(func(): return not (["Crale"] + SUSPECTS).any(func(who): return person(who).is_walking()), "all stop")


## Takes the first choice until the talk is over, or is back at its list of questions.
func chat():
	await read_on()
	while box.menu.get_offer() and not button_with("That's all"):
		await say("")
		await read_on()


func say(words):
	await read_on()
	var button = button_with(words)
	if button:
		button.grab_focus()
		await press_key(KEY_ENTER)


func read_on():
	for _frame in MOST_FRAMES:
		if box.menu.get_offer() or not game.world.is_in_dialogue() or game.cover.visible:
			return
		box.advance()
		await frames(1)
	check(false, "the talk goes on")


func button_with(words):
	for button in box.menu.get_children():
		if not button.disabled and (words.is_empty() or words in button.text):
			return button
	return null


func meeting_place():
	var spots = SUSPECTS.map(func(who): return game.village.get_spot_of(person(who)))
	var shared = spots.filter(func(spot): return spots.count(spot) > 1)
	return shared[0] if shared else null


func person(who):
	return game.village.get_node("People/" + who)


func alibi_of(who):
	return game.notebook.read("page.alibi", who.to_lower())


func check(holds, what):
	checks += 1
	if not holds:
		failures += 1
		print("FAILED: ", what)


func until(holds, what):
	for _frame in MOST_FRAMES:
		if holds.call():
			return
		await frames(1)
	check(false, what)


func frames(count):
	for _frame in count:
		await get_tree().process_frame


func press_key(keycode):
	var event = InputEventKey.new()
	event.keycode = keycode
	await press(event)


func click(point):
	var event = InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = point
	await press(event)


func press(event):
	for is_down in [true, false]:
		event = event.duplicate()
		event.pressed = is_down
		get_viewport().push_input(event, true)
		await frames(1)


func shoot(screen):
	if screen in pictures:
		return
	pictures.append(screen)
	await frames(25)
	if takes_pictures:
		RenderingServer.force_draw()
		get_viewport().get_texture().get_image().save_png("res://game-%s.png" % screen)
