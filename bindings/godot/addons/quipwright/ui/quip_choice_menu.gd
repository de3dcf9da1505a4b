class_name QuipChoiceMenu
extends VBoxContainer
## A button for each choice of an offer, and a bar for the time that is left.
##
## The buttons have the theme type [code]QuipChoice[/code], or [code]QuipTakenChoice[/code] for
## one that has been taken before, if the theme has those. Both are variations of [Button].

## The player has pressed a choice's button.
signal chosen(choice: QuipChoice)

const TIMER_HEIGHT: float = 6.0

var _offer: QuipOffer
var _world: QuipWorld
var _buttons: Dictionary[String, Button] = {}
var _timer: ProgressBar = ProgressBar.new()


func _init() -> void:
	hide()
	_timer.show_percentage = false
	_timer.max_value = 1.0
	_timer.step = 0.0
	_timer.custom_minimum_size.y = TIMER_HEIGHT
	add_child(_timer, false, INTERNAL_MODE_BACK)


func _process(_delta: float) -> void:
	if _offer and _timer.visible:
		_timer.value = (_offer.deadline - _world.get_time()) / _offer.timeout


func _unhandled_input(event: InputEvent) -> void:
	if not _offer:
		return
	var focused: Control = get_viewport().gui_get_focus_owner()
	if focused in _buttons.values() and QuipInput.presses(event, &"ui_accept"):
		get_viewport().set_input_as_handled()
		focused.pressed.emit()
	# A click elsewhere can take the focus away, and a gamepad has no other way back.
	elif not focused and (event.is_action_pressed(&"ui_up") or event.is_action_pressed(&"ui_down")):
		get_viewport().set_input_as_handled()
		_focus("")


## Shows an offer until it closes.
func open(offer: QuipOffer, world: QuipWorld) -> void:
	_close()
	_offer = offer
	_world = world
	_timer.visible = is_finite(offer.timeout)
	_timer.value = 1.0
	offer.changed.connect(_draw_choices)
	offer.closed.connect(_close)
	show()
	_draw_choices()


## The offer that it shows, or null.
func get_offer() -> QuipOffer:
	return _offer


func _close() -> void:
	if _offer:
		_offer.changed.disconnect(_draw_choices)
		_offer.closed.disconnect(_close)
	_offer = null
	_remove_buttons()
	hide()


func _remove_buttons() -> void:
	for button: Button in _buttons.values():
		remove_child(button)
		button.queue_free()
	_buttons.clear()


func _draw_choices() -> void:
	var focused: String = QuipValues.to_text(_buttons.find_key(get_viewport().gui_get_focus_owner()))
	_remove_buttons()
	for choice: QuipChoice in _offer.choices:
		_buttons[choice.id] = _button_for(choice)
		add_child(_buttons[choice.id])
	var open_ones: Array[Button] = _open_buttons()
	for at: int in open_ones.size():
		open_ones[at].focus_neighbor_top = open_ones[at - 1].get_path()
		open_ones[at - 1].focus_neighbor_bottom = open_ones[at].get_path()
	_focus(focused)


func _button_for(choice: QuipChoice) -> Button:
	var button: Button = Button.new()
	button.text = choice.text
	button.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	button.theme_type_variation = &"QuipTakenChoice" if choice.was_taken else &"QuipChoice"
	button.disabled = not choice.is_available
	button.focus_mode = FOCUS_ALL if choice.is_available else FOCUS_NONE
	button.pressed.connect(chosen.emit.bind(choice), CONNECT_DEFERRED)
	if choice.is_available:
		button.mouse_entered.connect(button.grab_focus)
	return button


func _open_buttons() -> Array[Button]:
	return _buttons.values().filter(func(button: Button) -> bool: return not button.disabled)


func _focus(id: String) -> void:
	var open_ones: Array[Button] = _open_buttons()
	if _buttons.get(id) in open_ones:
		_buttons[id].grab_focus()
	elif not open_ones.is_empty():
		open_ones[0].grab_focus()
