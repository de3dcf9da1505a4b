@tool
class_name QuipWorld
extends Node
## One running game: its facts, its characters, and all that they say and do.
##
## Its time is the game's, so it follows [member Engine.time_scale] and stops while the node is
## paused. The addon's other nodes find it by themselves. A call that is refused changes
## nothing, and emits [signal faulted].

## A character has begun to say or do something.
signal line_started(line: QuipLine)
## A line has been heard out, or cut off.
signal line_ended(line: QuipLine)
## A rule or a plan has a character do something.
signal action_started(action: QuipAction)
## A character waits for the player. Answer with [method choose].
signal choices_offered(offer: QuipOffer)
## The player has chosen, or time has run out and the default was taken.
signal choice_made(line: QuipLine)
## Nothing more will come of the conversation with this number.
signal conversation_ended(conversation: int)
## A conversation with the player has begun, by [method talk] or by offering choices.
signal dialogue_started
## The last conversation with the player is over.
signal dialogue_ended
## The world has been started, loaded or given new rules.
signal restarted
## Something is wrong that a writer should know of, such as a failed script.
signal faulted(message: String)
## Says why a follow-up was not answered, or that a name looks misspelt.
signal noted(message: String)

const GROUP: StringName = &"quip_world"
const PLUGIN: String = "res://addons/quipwright/plugin.cfg"
const SECONDS_BETWEEN_LOOKS_FOR_EDITS: float = 0.5
const STATE_VERSION: int = 1
const FRAMES_OF_A_SCENE_CHANGE: int = 3

## The rules. To change them while the game runs is like saving it and loading it again.
@export var rules: QuipRules:
	set = set_rules
## With the same seed and the same calls, all goes the same way. With 0, each run differs.
@export var random_seed: int = 0
## Caps the work of a frame, and lets the rest happen late. With 0 there is no cap.
@export_range(0, 1000, 1, "or_greater") var most_steps: int = 0
## Actions that a conversation waits for, such as a fade. Call [method QuipAction.finish] when
## each is over. Set this before the node enters the tree.
@export var awaited_actions: PackedStringArray = []
## Whether faults go to Godot's log, as warnings.
@export var logs_faults: bool = true
@export_tool_button("Create rules") var create_rules_button: Callable = _create_rules

var _client: QuipClient
var _playback: QuipPlayback
var _last_look_for_edits: int = 0


## The world that a node belongs to: the first in its tree. With none, it logs an error.
static func find_for(node: Node) -> QuipWorld:
	var world: QuipWorld = node.get_tree().get_first_node_in_group(GROUP)
	if not world:
		push_error("%s needs a QuipWorld in the scene, or in an autoload" % node.get_path())
	return world


func _init() -> void:
	if Engine.is_editor_hint():
		return
	_client = QuipClient.new()
	_client.noted.connect(_on_noted)
	_playback = QuipPlayback.new(_client)
	_playback.line_started.connect(_on_line_started)
	_playback.choice_made.connect(_on_choice_made)
	_playback.line_ended.connect(_on_line_ended)
	_playback.choices_offered.connect(_on_choices_offered)
	_playback.conversation_ended.connect(conversation_ended.emit)
	_playback.dialogue_started.connect(dialogue_started.emit)
	_playback.dialogue_ended.connect(dialogue_ended.emit)


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	add_to_group(GROUP)
	if not rules:
		_on_noted("%s has no rules" % get_path(), true)
	elif not is_running():
		_use_rules()


func _process(delta: float) -> void:
	if Engine.is_editor_hint():
		return
	var since_look: float = (Time.get_ticks_msec() - _last_look_for_edits) / 1000.0
	if rules and OS.has_feature("editor") and since_look >= SECONDS_BETWEEN_LOOKS_FOR_EDITS:
		_last_look_for_edits = Time.get_ticks_msec()
		rules.refresh()
	if is_running():
		_playback.tick(delta, most_steps)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSLATION_CHANGED and is_running() and _follow_locale():
		_playback.redraw(_playback.dialogues)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = []
	if not rules:
		warnings.append("It has no rules. Press Create rules, or choose a QuipRules resource.")
	elif rules.is_built_in():
		warnings.append("Save its QuipRules in the folder of rule files, as rules.tres.")
	if PLUGIN not in ProjectSettings.get_setting("editor_plugins/enabled", []):
		warnings.append("Enable Quipwright under Project Settings, Plugins, or exports have no rules.")
	return warnings


## Sets [member rules].
func set_rules(new_rules: QuipRules) -> void:
	if rules and rules.changed.is_connected(_use_rules):
		rules.changed.disconnect(_use_rules)
	rules = new_rules
	update_configuration_warnings()
	if rules and is_inside_tree() and not Engine.is_editor_hint():
		_use_rules()


## Whether rules have loaded.
func is_running() -> bool:
	return _client != null and _client.native != null


## Asks a character about an event, and gives the line that it starts, or null for silence.
func respond(on: String, who: String = "", from: String = "", facts: Dictionary = {}) -> QuipLine:
	return _playback.start(_ask(on, who, from, facts))


## As [method respond], for a conversation with the player, which a dialogue box shows. Unless one is under way already,
## the character breaks off whatever it is saying.
func talk(on: String, who: String = "", from: String = "", facts: Dictionary = {}) -> QuipLine:
	var answer: Dictionary = _ask(on, who, from, facts)
	if answer.get("reason") == "busy" and not is_in_dialogue():
		_client.request({"op": "stop", "who": QuipValues.to_name(who)})
		answer = _ask(on, who, from, facts)
	var line: QuipLine = _playback.start(answer, true)
	# What follows an opening with no words would wait for a tick, and the game may be paused.
	if line and not line.is_playing:
		_playback.tick(0.0)
	return line


## The line that [method respond] would give, or null. Nothing is said, and nothing changes. Use it to have the rules
## write what a journal or a sign shows.
func peek(on: String, who: String = "", from: String = "", facts: Dictionary = {}) -> QuipLine:
	var answer: Dictionary = _ask(on, who, from, facts, "peek")
	return null if answer.get("rule") == null else QuipLine.new(answer)


## Tells minds what has happened. All in earshot of the doer perceive it.
func raise(on: String, from: String = "", to: PackedStringArray = [], facts: Dictionary = {}) -> void:
	var event: Dictionary = {"op": "event", "on": on, "to": Array(to), "facts": facts}
	_update_characters([from])
	_client.request(event.merged({"from": QuipValues.to_name(from)}))


## Takes one of the choices, and gives the player's own line, or null if it was refused.
func choose(offer: QuipOffer, choice: QuipChoice) -> QuipLine:
	return _playback.choose(offer, choice)


## The lines that are being said now.
func get_lines() -> Array[QuipLine]:
	return _playback.lines.duplicate()


## The menus that are open now.
func get_offers() -> Array[QuipOffer]:
	return _playback.offers.duplicate()


## Whether a conversation with the player is under way.
func is_in_dialogue() -> bool:
	return not _playback.dialogues.is_empty()


## Sets a fact until it is set again. Null unsets it. With no [param who], it is the world's.
func set_fact(fact: String, value: Variant, who: String = "") -> void:
	_client.request({"op": "set", "who": QuipValues.to_name(who), "facts": {fact: value}})


## A fact's value, its default, or null. A number is a float.
func get_fact(fact: String, who: String = "") -> Variant:
	return _client.request({"op": "get", "who": QuipValues.to_name(who), "fact": fact}).get("value")


## Gives the function for a fact that the rules declare with [code]set_by: function[/code]. For
## a character's fact, its first argument is that character's id. An error in it is a fault.
func set_function(function_name: String, function: Callable) -> void:
	_client.set_function(function_name, function)


## The node of the character with this id, or null.
func find_character(who: String) -> QuipCharacter:
	if not is_inside_tree():
		return null
	var nodes: Array[Node] = get_tree().get_nodes_in_group(QuipCharacter.group_of(self, who))
	return null if nodes.is_empty() else nodes.back()


## The world's time, in seconds.
func get_time() -> float:
	return _client.native.now() if _client.can_call("get_time") else 0.0


## The locale that lines are given in: that of the rules which is nearest to
## [method TranslationServer.get_locale].
func get_locale() -> String:
	return _client.native.locale() if _client.can_call("get_locale") else ""


## Skips ahead, as for a night's sleep. No line is held or shown on the way.
func pass_time(seconds: float) -> void:
	_set_waits(false)
	for line: QuipLine in get_lines():
		_client.request({"op": "finished", "who": QuipValues.to_name(line.who), "line": QuipValues.to_name(line.id)})
	var reply: Dictionary = _client.request({"op": "tick", "seconds": seconds})
	_set_waits(true)
	var dialogues: Array[int] = _playback.dialogues.duplicate()
	for happening: Dictionary in reply.get("happenings", []):
		if happening.kind == "conversation_ended":
			dialogues.erase(int(happening.conversation))
			_playback.prompts.erase(int(happening.conversation))
	_playback.redraw(dialogues)


## All that has changed since the world began. It holds only text and a number, so it
## fits in JSON, in a [ConfigFile] and in [method FileAccess.store_var]. It is empty if the world is not running.
func save_state() -> Dictionary:
	var reply: Dictionary = _client.request({"op": "save"})
	if reply.has("error"):
		return {}
	var prompts: Array = _playback.prompts.values()
	var screen: String = JSON.stringify({"dialogues": _playback.dialogues, "prompts": prompts})
	return {"version": STATE_VERSION, "world": reply.save, "screen": screen}


## Goes on from [method save_state], with the line or the menu that was on screen. Returns false
## if it is damaged, and then nothing changes. What no longer fits the rules is a fault.
func load_state(state: Dictionary) -> bool:
	var screen: JSON = JSON.new()
	var is_whole: bool = screen.parse(str(state.get("screen"))) == OK and screen.data is Dictionary
	if not is_whole or state.get("world") is not String or str(state.get("version")).to_int() != STATE_VERSION:
		_on_noted("this is not what `save_state` gave, or is from a later version", true)
		return false
	var reply: Dictionary = _client.request({"op": "load", "save": state.world})
	if reply.has("error"):
		return false
	var dialogues: Array[int] = []
	dialogues.assign(screen.data.get("dialogues", []))
	_playback.prompts.clear()
	for prompt: Dictionary in screen.data.get("prompts", []):
		_playback.prompts[int(prompt.conversation)] = prompt
	_go_on(reply.dropped, dialogues)
	return true


## Forgets all that has happened, for a new game.
func restart() -> void:
	if _client.can_call("restart"):
		_client.native = null
		_playback.prompts.clear()
		_go_on(_client.use_rules(rules, _draw_seed()), [])


## Makes any request of the JSON protocol. Lines that it gives emit no signals.
func request(json: Dictionary) -> Dictionary:
	return _client.request(json)


## The world as the extension holds it, or null if that cannot be called. It is for the addon's
## own use.
func get_native() -> QuipNativeWorld:
	return _client.native if _client.can_call("a call") else null


## Calls a function when any change of scene is over, so that a new node can first take the place of
## one that has left. It is for the addon's own use.
func after_scene_change(function: Callable, frames: int = FRAMES_OF_A_SCENE_CHANGE) -> void:
	if frames == 0 and function.is_valid():
		function.call()
	elif frames > 0 and is_inside_tree():
		var go_on: Callable = func() -> void: after_scene_change(function, frames - 1)
		get_tree().process_frame.connect(go_on, CONNECT_ONE_SHOT)


## Makes a character absent, unless it has a node. It is for the addon's own use.
func see_off(who: String) -> void:
	if is_running() and not find_character(who) and _client.native.has_character(who):
		_client.request({"op": "present", "who": who, "value": false})


func _ask(on: String, who: String, from: String, facts: Dictionary, op: String = "respond") -> Dictionary:
	_update_characters([who, from])
	var query: Dictionary = {"op": op, "on": on, "facts": facts}
	query.merge({"who": QuipValues.to_name(who), "from": QuipValues.to_name(from)})
	return _client.request(query)


# They may have moved, or been hurt, since their own turn in this frame.
func _update_characters(ids: PackedStringArray) -> void:
	for who: String in ids:
		var character: QuipCharacter = find_character(who)
		if character:
			character.update_facts()
			character.update_earshot()


func _use_rules() -> void:
	if rules.changed.is_connected(_use_rules):
		rules.changed.disconnect(_use_rules)
	rules.refresh()
	rules.changed.connect(_use_rules)
	for diagnostic: QuipDiagnostic in rules.get_diagnostics():
		_on_noted(diagnostic.text, true)
	if rules.get_native().has_rules() and not (is_running() and rules.has_errors()):
		_go_on(_client.use_rules(rules, _draw_seed()), _playback.dialogues)


func _draw_seed() -> int:
	return randi() if random_seed == 0 else random_seed


func _go_on(dropped: PackedStringArray, dialogues: Array[int]) -> void:
	for loss: String in dropped:
		_on_noted("the rules no longer have room for %s" % loss, true)
	_set_waits(true)
	_follow_locale()
	restarted.emit()
	_playback.redraw(dialogues)


# The playback ends each line, so that a dialogue box, a voice or an action can hold it.
func _set_waits(waits: bool) -> void:
	_playback.awaited_actions = awaited_actions
	_client.request({"op": "wait_for_finished", "value": waits})
	for action: String in awaited_actions:
		_client.request({"op": "wait_for_finished", "action": action, "value": waits})


## Returns whether lines are now in another language.
func _follow_locale() -> bool:
	var before: String = get_locale()
	_client.request({"op": "locale", "locale": TranslationServer.get_locale()})
	return get_locale() != before


func _on_line_started(line: QuipLine) -> void:
	line_started.emit(line)
	_tell(line.who, &"line_started", line)
	_start_actions(line)


func _on_line_ended(line: QuipLine) -> void:
	line_ended.emit(line)
	_tell(line.who, &"line_ended", line)


func _on_choices_offered(offer: QuipOffer) -> void:
	choices_offered.emit(offer)
	_tell(offer.who, &"choices_offered", offer)


func _on_choice_made(line: QuipLine) -> void:
	choice_made.emit(line)
	if not _playback.is_said(line):
		_start_actions(line)


func _start_actions(line: QuipLine) -> void:
	for action: QuipAction in line.actions:
		action_started.emit(action)
		_tell(action.who, &"action_started", action)
		if action.awaits_report:
			_tell(action.who, &"step_started", action)
		elif action.name == "cancel" and action.args.has("action"):
			_tell(action.who, &"step_cancelled", action.args.action)


## Has a character's node emit a signal, if it has a node.
func _tell(who: String, signal_name: StringName, argument: Variant) -> void:
	var character: QuipCharacter = find_character(who)
	if character:
		character.emit_signal(signal_name, argument)


func _on_noted(message: String, is_fault: bool) -> void:
	if not is_fault:
		noted.emit(message)
		return
	if logs_faults:
		push_warning("Quipwright: " + message)
	faulted.emit(message)


func _create_rules() -> void:
	# It names the editor's classes, which an exported game does not have.
	var starter: GDScript = load("res://addons/quipwright/editor/starter.gd")
	starter.give_rules_to(self)
