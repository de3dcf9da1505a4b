@tool
class_name QuipValues
extends RefCounted
## Converts between Godot's values and the protocol's. It is for the addon's own use.


## The protocol has null where GDScript has no text.
static func to_text(value: Variant) -> String:
	return "" if value == null else value


## The protocol has null for nobody.
static func to_name(who: String) -> Variant:
	if who.is_empty():
		return null
	return who


## The engine names files by their paths on the disk, and Godot by those in the project.
static func with_project_paths(message: String) -> String:
	return message.replace(ProjectSettings.globalize_path("res://"), "res://") if OS.has_feature("editor") else message


## A character's node, or the parent of one, stands for its id.
static func to_fact(value: Variant) -> Variant:
	if typeof(value) != TYPE_OBJECT:
		return value
	if not is_instance_valid(value):
		return null
	var character: QuipCharacter = QuipCharacter.of(value as Node)
	return character.get_id() if character else value


## Says why a value cannot be a fact's, or gives no text. JSON would make text of it, or null.
static func why_unfit(value: Variant) -> String:
	var is_number: bool = value is int or (value is float and is_finite(value))
	if is_number or value == null or value is bool or value is String or value is StringName:
		return ""
	return "`%s` is not a finite number, a bool, text, a character or null" % [value]
