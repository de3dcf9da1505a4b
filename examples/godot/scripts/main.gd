class_name Main
extends Node
## Joins the village and the screens to the world. All that happens in the story is up to the rules.

const SAVE_FILE: String = "user://case.json"

@onready var world: QuipWorld = %World
@onready var village: Village = %Village
@onready var toolbar: Toolbar = %Toolbar
@onready var notebook: Notebook = %Notebook
@onready var cover: Cover = %Cover
@onready var overlay: QuipDebugOverlay = %Overlay


func _ready() -> void:
	cover.new_case_pressed.connect(start_case)
	cover.load_pressed.connect(load_case)
	toolbar.notebook_pressed.connect(notebook.open)
	toolbar.why_pressed.connect(func() -> void: overlay.visible = not overlay.visible)
	toolbar.save_pressed.connect(save_case)
	notebook.save_pressed.connect(save_case)
	toolbar.load_pressed.connect(load_case)
	world.action_started.connect(_on_action)
	village.put_everyone_in_place()
	cover.open(tr("A village mystery that is different each time"), FileAccess.file_exists(SAVE_FILE))


## Runs the evening of the crime unseen, and brings the inspector in.
func start_case() -> void:
	world.restart()
	world.pass_time(world.get_fact("world.evening_seconds"))
	cover.close()
	world.talk("begin", Village.COMPANION, Village.PLAYER)
	village.put_everyone_in_place()


func save_case() -> void:
	# The old save is replaced only by a whole new one.
	var draft: String = SAVE_FILE + ".new"
	var file: FileAccess = FileAccess.open(draft, FileAccess.WRITE)
	var is_written: bool = file != null and file.store_string(JSON.stringify(world.save_state()))
	if file:
		file.close()
	var is_saved: bool = is_written and DirAccess.rename_absolute(draft, SAVE_FILE) == OK
	toolbar.announce(tr("Saved.") if is_saved else tr("The game could not be saved."))


func load_case() -> void:
	if not FileAccess.file_exists(SAVE_FILE):
		toolbar.announce(tr("There is no saved game."))
		return
	var json: JSON = JSON.new()
	var is_read: bool = json.parse(FileAccess.get_file_as_string(SAVE_FILE)) == OK and json.data is Dictionary
	if is_read and world.load_state(json.data):
		cover.close()
		village.put_everyone_in_place()
		toolbar.announce(tr("Loaded."))
	else:
		toolbar.announce(tr("The saved game is damaged."))


func _on_action(action: QuipAction) -> void:
	if action.name == "end_game":
		cover.open(notebook.read("clue.verdict"), FileAccess.file_exists(SAVE_FILE))
