@tool
class_name QuipRules
extends Resource
## The rule files of one folder, and of the folders below it.
##
## Save this resource in that folder, as [code]rules.tres[/code], or else set [member folder]. A game that is run from
## the editor reads the files themselves. An exported game carries them compiled.

const NOT_SAVED: String = "this QuipRules is not a file of its own; save it in the folder of rule files, as rules.tres"
const NOT_EXPORTED: String = (
	"%s was exported without its rules; enable the plugin Quipwright, mend any errors in the"
	+ " rules, and export again"
)

## Where the rule files are, starting from the folder that this resource is saved in. It can lead out of the project,
## as [code]../../story[/code] does.
@export var folder: String = ""

var _native: QuipNativeRulebook = QuipNativeRulebook.new()
var _has_been_read: bool = false


## The folder that holds the rule files.
func get_folder() -> String:
	return resource_path.get_base_dir().path_join(folder) if folder else resource_path.get_base_dir()


## Where an exported game has the compiled rules.
func get_pack_path() -> String:
	return resource_path.get_basename() + ".quip"


## Reads the files again, if they have changed, and then emits [signal Resource.changed].
## If they have errors, the last good rules stay.
func refresh() -> void:
	if not _why_unreadable().is_empty():
		return
	var is_new: bool = not _has_been_read
	if OS.has_feature("editor"):
		is_new = _native.load_folder(ProjectSettings.globalize_path(get_folder()))
	elif is_new:
		_native.load_pack(get_pack_path(), FileAccess.get_file_as_bytes(get_pack_path()))
	_has_been_read = true
	if is_new:
		emit_changed()


## The errors and warnings that the files had when they were last read.
func get_diagnostics() -> Array[QuipDiagnostic]:
	var diagnostics: Array[QuipDiagnostic] = []
	var cause: String = _why_unreadable()
	if not cause.is_empty():
		var json: Dictionary = {"severity": "error", "file": resource_path, "message": cause}
		diagnostics.append(QuipDiagnostic.new(json))
	for json: Dictionary in JSON.parse_string(_native.diagnostics()):
		diagnostics.append(QuipDiagnostic.new(json))
	return diagnostics


## Whether the files had errors when they were last read.
func has_errors() -> bool:
	return get_diagnostics().any(func(own: QuipDiagnostic) -> bool: return own.is_error)


## The rules as the extension holds them. It is for the addon's own use.
func get_native() -> QuipNativeRulebook:
	return _native


func _why_unreadable() -> String:
	if is_built_in():
		return NOT_SAVED
	if not OS.has_feature("editor") and not FileAccess.file_exists(get_pack_path()):
		return NOT_EXPORTED % resource_path
	return ""
