class_name Notebook
extends PanelContainer
## What the inspector has learned. The rules write every entry, and this lays them out.

signal save_pressed

## The event that fills each column, and its heading.
const COLUMNS: Dictionary[String, String] = {
	"page.alibi": "Ten o'clock",
	"page.grudge": "Grudge",
	"page.tool": "Tool",
	"page.habit": "Habit",
	"page.talk": "Notes"
}
## Entries with these tags stand out.
const TAG_COLORS: Dictionary[String, Color] = {"suspicious": Color("a8281c"), "cleared": Color("2a6b33")}
const FACE_SIZE: Vector2 = Vector2(56, 56)

@onready var _world: QuipWorld = QuipWorld.find_for(self)
@onready var _box: QuipDialogueBox = %Box
@onready var _clues: Label = $Page/Clues
@onready var _table: GridContainer = $Page/Scroll/Table


func _ready() -> void:
	$Page/Top/Close.pressed.connect(close)
	_table.columns = COLUMNS.size() + 2


# While it is open, no key may reach the dialogue behind it.
func _input(event: InputEvent) -> void:
	if not visible or event is not InputEventKey:
		return
	get_viewport().set_input_as_handled()
	if not event.is_pressed() or event.is_echo():
		return
	if event.keycode in [KEY_N, KEY_ESCAPE]:
		close()
	elif event.keycode == KEY_F5:
		save_pressed.emit()


func open() -> void:
	_clues.text = "%s\n%s" % [read("clue.way_in"), read("clue.goose")]
	for cell: Node in _table.get_children():
		cell.free()
	for heading: String in ["", ""] + COLUMNS.values():
		_add_cell(tr(heading)).theme_type_variation = &"QuipSpeaker"
	for member: Dictionary in _world.request({"op": "characters"}).characters:
		if member.kind == "suspect":
			_add_row(member.who, member.name)
	show()
	get_tree().paused = true


func close() -> void:
	hide()
	get_tree().paused = false


## The words of one entry, or no text if it is blank.
func read(entry: String, about: String = "") -> String:
	var line: QuipLine = _world.peek(entry, "notebook", about)
	return line.text if line else ""


func _add_row(who: String, shown_name: String) -> void:
	var face: TextureRect = TextureRect.new()
	face.texture = _box.portraits[who]
	face.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	face.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	face.custom_minimum_size = FACE_SIZE
	_table.add_child(face)
	_add_cell(shown_name).theme_type_variation = &"QuipSpeaker"
	for entry: String in COLUMNS:
		var line: QuipLine = _world.peek(entry, "notebook", who)
		var cell: Label = _add_cell(line.text if line else "")
		cell.theme_type_variation = &"NotebookEntry"
		cell.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		cell.size_flags_horizontal = SIZE_EXPAND_FILL
		cell.size_flags_vertical = SIZE_FILL
		for tag: String in TAG_COLORS:
			if line and tag in line.tags:
				cell.add_theme_color_override(&"font_color", TAG_COLORS[tag])


func _add_cell(words: String) -> Label:
	var cell: Label = Label.new()
	cell.text = words
	cell.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	cell.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	_table.add_child(cell)
	return cell
