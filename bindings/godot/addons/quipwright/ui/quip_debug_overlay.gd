class_name QuipDebugOverlay
extends CanvasLayer
## Lists the last queries, follow-ups included, and says why each was answered as it was.
##
## It records from when it enters the tree, which costs a copy of the world for each query. So it
## does nothing in a release build, unless [member works_in_release] is on.

const MOST_ENTRIES: int = 50
const LAYER: int = 120
const HEIGHT: float = 0.5

## The key that shows and hides it.
@export var toggle_key: Key = KEY_F3
## Whether it also works in a game that is exported for release.
@export var works_in_release: bool = false
## If it is set, the list has the lines that this character has heard, in place of every query and note.
@export var listener: QuipCharacter

## The queries, faults and notes, the latest first. Each item's metadata is its explanation.
var list: ItemList = ItemList.new()
## The explanation of the one that is selected.
var details: RichTextLabel = RichTextLabel.new()

var _reasons: QuipLineReasons = QuipLineReasons.new()

@onready var _world: QuipWorld = QuipWorld.find_for(self)


func _ready() -> void:
	hide()
	layer = LAYER
	process_mode = PROCESS_MODE_ALWAYS
	_add_controls()
	var is_on: bool = _world != null and (works_in_release or OS.is_debug_build())
	set_process(is_on)
	set_process_unhandled_key_input(is_on)
	if is_on:
		_world.faulted.connect(func(message: String) -> void: _add("fault: " + message, message))
		_world.noted.connect(_on_noted)
		_world.line_started.connect(_on_line_started)
		_world.restarted.connect(_start_recording)
		_start_recording()


func _exit_tree() -> void:
	if is_instance_valid(_world) and _world.is_running():
		_world.get_native().take_explanations(false)


func _process(_delta: float) -> void:
	_take_queries()


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key and key.pressed and not key.echo and key.keycode == toggle_key:
		visible = not visible
		get_viewport().set_input_as_handled()


func _add_controls() -> void:
	var panel: PanelContainer = PanelContainer.new()
	var split: HSplitContainer = HSplitContainer.new()
	var font: SystemFont = SystemFont.new()
	font.font_names = ["monospace"]
	details.add_theme_font_override(&"normal_font", font)
	details.add_theme_font_size_override(&"normal_font_size", 13)
	details.selection_enabled = true
	details.size_flags_stretch_ratio = 1.5
	list.item_selected.connect(_show_details)
	for control: Control in [list, details]:
		control.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		control.focus_mode = Control.FOCUS_NONE
		split.add_child(control)
	panel.add_child(split)
	panel.anchor_right = 1.0
	panel.anchor_bottom = HEIGHT
	add_child(panel)
	QuipTheme.give_default_panel(panel, Color(0.04, 0.04, 0.06, 0.95), 8.0)


func _start_recording() -> void:
	_reasons = QuipLineReasons.new()
	_take_queries()


func _take_queries() -> void:
	if not is_instance_valid(_world) or not _world.is_running():
		return
	for query: Dictionary in JSON.parse_string(_world.get_native().take_explanations(true)):
		var why: String = QuipValues.with_project_paths(query.why)
		if not listener:
			_add(_title_of(query), why)
		elif query.winner:
			_reasons.add_win(query.winner, query.who if query.who else "", why)


func _title_of(query: Dictionary) -> String:
	var answer: String = "nothing" if query.best.is_empty() else ", ".join(query.best)
	if query.obstacle:
		answer = "nothing, since %s" % query.obstacle
	return "%.1fs  %s on %s: %s" % [query.time, QuipValues.to_text(query.who), QuipValues.to_text(query.on), answer]


func _on_noted(message: String) -> void:
	if not listener:
		_add(message, message)


func _on_line_started(line: QuipLine) -> void:
	if not listener:
		return
	_take_queries()
	# A line that is not heard still takes its win, or another's line would.
	var why: String = _reasons.explain(line)
	if not line.text.is_empty() and listener.can_hear(line.who):
		_add(str(line), why)


func _add(title: String, why: String) -> void:
	var follows_latest: bool = not list.is_anything_selected() or list.is_selected(0)
	list.set_item_metadata(list.add_item(title.get_slice("\n", 0)), why)
	list.move_item(list.item_count - 1, 0)
	list.item_count = mini(list.item_count, MOST_ENTRIES)
	if follows_latest:
		list.select(0)
		_show_details(0)


func _show_details(index: int) -> void:
	details.text = list.get_item_metadata(index)
