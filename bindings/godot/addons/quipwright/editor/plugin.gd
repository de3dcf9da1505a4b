@tool
extends EditorPlugin
## Adds the panel of diagnostics to the editor, and the compiled rules to each export.

const DiagnosticsPanel: GDScript = preload("diagnostics_panel.gd")
const ExportPlugin: GDScript = preload("export_plugin.gd")

var _dock: EditorDock
var _exporter: EditorExportPlugin


func _enter_tree() -> void:
	_dock = EditorDock.new()
	_dock.title = "Quipwright"
	_dock.default_slot = EditorDock.DOCK_SLOT_BOTTOM
	_dock.add_child(DiagnosticsPanel.new())
	add_dock(_dock)
	_exporter = ExportPlugin.new()
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
	remove_dock(_dock)
	_dock.queue_free()
