@tool
extends EditorExportPlugin
## Puts the compiled rules beside each QuipRules that is exported.

const RulesFinder: GDScript = preload("rules_finder.gd")


func _get_name() -> String:
	return "Quipwright"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var rules: QuipRules = RulesFinder.load_rules(path)
	if not rules:
		return
	rules.refresh()
	for diagnostic: QuipDiagnostic in rules.get_diagnostics():
		if diagnostic.is_error:
			_fail(str(diagnostic))
	if rules.has_errors():
		return
	var pack: Variant = rules.get_native().compile()
	if pack is PackedByteArray:
		add_file(rules.get_pack_path(), pack, false)
	else:
		_fail(pack)


func _fail(message: String) -> void:
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Quipwright", message)
