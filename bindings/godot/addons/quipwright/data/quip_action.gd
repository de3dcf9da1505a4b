class_name QuipAction
extends RefCounted
## Something that a character does: a rule's [code]do[/code], or a step of a plan.

## The game has carried it out.
signal finished

## The character's id.
var who: String
## What it does, such as [code]walk_to[/code].
var name: String
## Its arguments, by name.
var args: Dictionary[String, Variant]
## Whether it is a step that lasts until [method QuipCharacter.report].
var awaits_report: bool


func _init(doer: String, json: Dictionary, is_open_ended: bool) -> void:
	who = doer
	name = json.action
	args.assign(json.args)
	awaits_report = is_open_ended


## Lets the conversation go on, if this is one of the [member QuipWorld.awaited_actions].
func finish() -> void:
	finished.emit()
