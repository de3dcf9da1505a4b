class_name QuipClient
extends RefCounted
## Makes requests of one native world, and answers its calls of the game's functions. It is for
## the addon's own use.

## The engine has something to tell a writer.
signal noted(message: String, is_fault: bool)

## Null while there are no rules.
var native: QuipNativeWorld

var _functions: Dictionary[String, Callable] = {}
var _is_in_function: bool = false
var _errors: ErrorCatcher = ErrorCatcher.new()


## GDScript has no exceptions. A function that meets an error logs it, and returns some default.
class ErrorCatcher:
	extends Logger

	var first: String = ""

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		if first.is_empty() and error_type != ERROR_TYPE_WARNING and Thread.is_main_thread():
			first = code if rationale.is_empty() else rationale


## Starts a new world, or goes on with other rules. Returns what no longer fits those.
func use_rules(rules: QuipRules, random_seed: int) -> PackedStringArray:
	var dropped: PackedStringArray = []
	if native:
		dropped = native.reload(rules.get_native())
	else:
		native = QuipNativeWorld.create(rules.get_native(), random_seed)
	for name: String in _functions:
		_give(name)
	return dropped


## Whether the native world can be called now. If not, a fault says why.
func can_call(what: String) -> bool:
	if _is_in_function:
		noted.emit("a function cannot call the world that is asking it", true)
	elif not native:
		noted.emit("`%s` did nothing, since no rules have loaded" % what, true)
	return native != null and not _is_in_function


## The reply has an `error` if the request was refused, which is also a fault.
func request(json: Dictionary) -> Dictionary:
	if not can_call(json.op):
		return {"error": true}
	var facts: Dictionary = {}
	for fact: Variant in json.get("facts", {}):
		facts[fact] = QuipValues.to_fact(json.facts[fact])
		var cause: String = QuipValues.why_unfit(facts[fact])
		if not cause.is_empty():
			noted.emit("the fact `%s` was refused: %s" % [fact, cause], true)
			return {"error": true}
	var sent: Dictionary = json if facts.is_empty() else json.merged({"facts": facts}, true)
	var reply: Dictionary = JSON.parse_string(native.dispatch(JSON.stringify(sent, "", false, true)))
	for fault: String in reply.get("faults", []):
		noted.emit(QuipValues.with_project_paths(fault), true)
	for note: String in reply.get("notes", []):
		noted.emit(QuipValues.with_project_paths(note), false)
	if reply.has("error"):
		noted.emit("`%s` was refused: %s" % [json.op, reply.error.message], true)
	return reply


func set_function(name: String, function: Callable) -> void:
	_functions[name] = function
	if native and can_call("set_function"):
		_give(name)


## The native world calls this. It gives an array of the value, or text for a failure.
func answer(name: String, args: Array) -> Variant:
	var function: Callable = _functions[name]
	if not function.is_valid():
		return "its object has been freed"
	_errors.first = ""
	_is_in_function = true
	OS.add_logger(_errors)
	var result: Array = _call(function, args)
	OS.remove_logger(_errors)
	_is_in_function = false
	if not _errors.first.is_empty():
		return _errors.first
	return result.map(QuipValues.to_fact)


# A call with the wrong arguments ends the function that makes it, so it is made in here. So does
# getting a coroutine back, unless that is wrapped.
func _call(function: Callable, args: Array) -> Array:
	return [function.bindv(args).call()]


func _give(name: String) -> void:
	var refusal: String = native.set_function(name, self)
	if not refusal.is_empty():
		noted.emit(refusal, true)
