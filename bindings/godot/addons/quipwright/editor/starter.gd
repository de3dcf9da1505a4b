@tool
extends RefCounted
## Makes a first folder of rules. It leaves alone any files that are there already.

const FOLDER: String = "res://rules"
const FIRST_RULES: String = "res://addons/quipwright/editor/first_rules.yaml"


static func give_rules_to(world: QuipWorld) -> void:
	var rules: QuipRules = create_rules()
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Create rules")
	history.add_do_property(world, &"rules", rules)
	history.add_undo_property(world, &"rules", world.rules)
	history.commit_action()
	EditorInterface.get_resource_filesystem().scan()


static func create_rules() -> QuipRules:
	var path: String = FOLDER.path_join("rules.tres")
	if not DirAccess.dir_exists_absolute(FOLDER):
		DirAccess.make_dir_absolute(FOLDER)
		DirAccess.copy_absolute(FIRST_RULES, FOLDER.path_join("talk.yaml"))
	if not ResourceLoader.exists(path):
		ResourceSaver.save(QuipRules.new(), path)
	return load(path)
