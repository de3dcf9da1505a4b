class_name QuipInput
extends RefCounted
## Reads the player's input. It is for the addon's own use.


## Whether the event presses the action. Godot's own [code]ui_accept[/code] has no gamepad button, so the bottom one
## counts for an action that has been given none.
static func presses(event: InputEvent, action: StringName) -> bool:
	if event.is_action_pressed(action):
		return true
	var button: InputEventJoypadButton = event as InputEventJoypadButton
	if button == null or not button.pressed or button.button_index != JOY_BUTTON_A:
		return false
	return not InputMap.action_get_events(action).any(_is_of_a_gamepad)


static func _is_of_a_gamepad(event: InputEvent) -> bool:
	return event is InputEventJoypadButton or event is InputEventJoypadMotion
