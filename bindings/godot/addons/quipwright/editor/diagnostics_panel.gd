@tool
extends ItemList
## Lists the errors and warnings of every rules folder, and keeps up with edits.

const RulesFinder: GDScript = preload("rules_finder.gd")
const SECONDS_BETWEEN_LOOKS: float = 1.0

var _watched: Array[QuipRules] = []
## Each diagnostic goes to the log once.
var _shown: PackedStringArray = []


func _ready() -> void:
	custom_minimum_size.y = 120.0 * EditorInterface.get_editor_scale()
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	item_selected.connect(_select_file)
	item_activated.connect(_open_file)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_find_rules)
	var timer: Timer = Timer.new()
	timer.timeout.connect(_look_for_edits)
	add_child(timer)
	timer.start(SECONDS_BETWEEN_LOOKS)
	_find_rules()


func _find_rules() -> void:
	_watched = RulesFinder.find_all(EditorInterface.get_resource_filesystem().get_filesystem())
	_look_for_edits()
	for rules: QuipRules in _watched:
		if not rules.changed.is_connected(_list_diagnostics):
			rules.changed.connect(_list_diagnostics)
	_list_diagnostics()


func _look_for_edits() -> void:
	for rules: QuipRules in _watched:
		rules.refresh()


func _list_diagnostics() -> void:
	var logged: PackedStringArray = _shown
	_shown = []
	clear()
	for rules: QuipRules in _watched:
		for diagnostic: QuipDiagnostic in rules.get_diagnostics():
			var icon_name: StringName = &"StatusError" if diagnostic.is_error else &"StatusWarning"
			var index: int = add_item(str(diagnostic), get_theme_icon(icon_name, &"EditorIcons"))
			set_item_tooltip(index, diagnostic.text)
			set_item_metadata(index, diagnostic.file)
			_shown.append(diagnostic.text)
			if diagnostic.text not in logged:
				printerr(diagnostic.text)
	if item_count == 0:
		var has_rules: bool = not _watched.is_empty()
		add_item("The rules have no errors or warnings." if has_rules else "There are no rules yet.", null, false)


func _select_file(index: int) -> void:
	EditorInterface.select_file(get_item_metadata(index))


func _open_file(index: int) -> void:
	if get_item_metadata(index) != null:
		OS.shell_open(ProjectSettings.globalize_path(get_item_metadata(index)))
