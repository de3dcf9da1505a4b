@tool
extends EditorPlugin
## With the argument `--editor-checks`, presses Create rules, and then watches the panel follow an edit.


func _ready():
	if "--editor-checks" in OS.get_cmdline_user_args():
		_check()


func _check():
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	EditorInterface.open_scene_from_path("res://quick_start.tscn")
	var world = EditorInterface.get_edited_scene_root().get_node("QuipWorld")
	print("warnings before: ", world._get_configuration_warnings().size())
	world.create_rules_button.call()
	print("warnings after: ", world._get_configuration_warnings().size())
	EditorInterface.save_scene()

	var dock = get_tree().root.find_children("*", "EditorDock", true, false).filter(_is_ours)[0]
	var panel = dock.get_child(0)
	print("panel: ", panel.get_item_text(0))
	FileAccess.open("res://rules/slip.yaml", FileAccess.WRITE).store_string("rules:\n  - {sya: Hi.}\n")
	while not panel.is_item_selectable(0):
		await get_tree().process_frame
	print("panel: ", panel.get_item_text(0))
	DirAccess.remove_absolute("res://rules/slip.yaml")
	get_tree().quit()


func _is_ours(dock):
	return dock.title == "Quipwright"
