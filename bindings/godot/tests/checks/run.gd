extends Node
## Runs each `test_` method in a scene of its own. Any error in Godot's log fails it.

const SUITES = [
	preload("world_checks.gd"),
	preload("character_checks.gd"),
	preload("box_checks.gd"),
	preload("bark_checks.gd"),
]


class ErrorLog:
	extends Logger

	var first = ""
	## How the errors start that Godot logs with no addon.
	var ignored = ""

	func _log_error(_function, _file, _line, code, rationale, _editor_notify, error_type, _backtraces):
		var message = rationale if rationale else code
		if not first and error_type != ERROR_TYPE_WARNING and not (ignored and message.begins_with(ignored)):
			first = message


func _ready():
	# With no window, the screen would be 64 pixels across.
	get_tree().root.size = Vector2i(960, 540)
	var arguments = OS.get_cmdline_user_args()
	var suites = [preload("screenshots.gd")] if "--screenshots" in arguments else SUITES
	var errors = ErrorLog.new()
	OS.add_logger(errors)
	# Debian's release template logs an error whenever a container loses a child.
	var container = Container.new()
	container.add_child(Control.new())
	container.free()
	errors.ignored = errors.first.get_slice("'", 0)
	var passed = 0
	var failed = 0
	for suite in suites:
		for method in suite.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			errors.first = ""
			var case = suite.new()
			add_child(case)
			await case.call(method.name)
			var expected_error = case.expected_error
			case.free()
			await get_tree().process_frame
			if errors.first.is_empty() or (expected_error and expected_error in errors.first):
				passed += 1
			else:
				failed += 1
				print("FAILED %s: %s" % [method.name, errors.first])
	OS.remove_logger(errors)
	print("%d passed, %d failed" % [passed, failed])
	get_tree().quit(1 if failed > 0 or passed == 0 else 0)
