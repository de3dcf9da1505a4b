@tool
class_name QuipDiagnostic
extends RefCounted
## An error or a warning about a rule file.

## Whether it keeps the rules from loading.
var is_error: bool
## The file's path in the project.
var file: String
## Its line in that file, counted from 1.
var line: int
## What is wrong.
var message: String
## The whole report, with the line quoted and any hint.
var text: String


func _init(json: Dictionary) -> void:
	is_error = json.severity == "error"
	file = ProjectSettings.localize_path(json.file)
	line = json.get("line", 0)
	message = json.message
	text = QuipValues.with_project_paths(json.get("text", message))


func _to_string() -> String:
	return "%s:%d: %s" % [file, line, message]
