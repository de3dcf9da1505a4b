extends Node2D
## A world on the rules in `story`, and what the tests share.

const LONGEST_WAIT_MSEC = 20000

var world = QuipWorld.new()
var screen = CanvasLayer.new()
var heard = []
var faults = []
## A test that makes Godot log an error on purpose names it here.
var expected_error = ""


class Body:
	extends Node2D
	var health = 100


func _ready():
	process_mode = Node.PROCESS_MODE_PAUSABLE
	TranslationServer.set_locale("en")
	world.rules = load("res://story/rules.tres")
	world.random_seed = 1
	world.logs_faults = false
	world.line_started.connect(func(line): heard.append(str(line)))
	world.faulted.connect(faults.append)
	add_child(world)
	add_child(screen)


func _exit_tree():
	get_tree().paused = false
	Engine.time_scale = 1.0
	equal(faults, [])


func equal(actual, expected):
	if str([actual]) != str([expected]):
		push_error("expected %s, but got %s" % [expected, actual])


func take_fault(words):
	var fault = faults.pop_front()
	if fault == null or words not in fault:
		push_error("expected a fault with `%s`, but got %s" % [words, fault])


func add_character(body_name, place = Vector2.ZERO, settings = {}):
	var body = Node3D.new() if place is Vector3 else Body.new()
	var character = QuipCharacter.new()
	body.name = body_name
	body.position = place
	for key in settings:
		character.set(key, settings[key])
	body.add_child(character)
	add_child(body)
	return character


func add_to_screen(control):
	screen.add_child(control)
	return control


func wait(seconds):
	for frame in maxi(1, roundi(seconds * 60)):
		await get_tree().process_frame


## For what takes real time, as sound and files do.
func wait_until(holds):
	var deadline = Time.get_ticks_msec() + LONGEST_WAIT_MSEC
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	equal(holds.call(), true)


func press_key(keycode):
	var event = InputEventKey.new()
	event.keycode = keycode
	await press(event)


func press_button(index):
	var event = InputEventJoypadButton.new()
	event.button_index = index
	await press(event)


func click(control):
	var event = InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = control.get_global_rect().get_center()
	await press(event)


func press(event):
	for is_down in [true, false]:
		event = event.duplicate()
		event.pressed = is_down
		get_viewport().push_input(event, true)
		await wait(0.05)
