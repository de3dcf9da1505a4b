class_name QuipCharacter
extends Node
## Makes its parent a character of the [QuipWorld].
##
## The character joins the world with the node, and is absent once the node has left the tree.
## If the parent is a [Node2D] or a [Node3D], its position decides who can hear it.

## It has begun to say or do something.
signal line_started(line: QuipLine)
## Its line has been heard out, or cut off.
signal line_ended(line: QuipLine)
## It waits for the player. Answer with [method QuipWorld.choose].
signal choices_offered(offer: QuipOffer)
## A rule or a plan has it do something.
signal action_started(action: QuipAction)
## It has begun a step of a plan that lasts until [method report].
signal step_started(action: QuipAction)
## It has broken off a step of a plan.
signal step_cancelled(action_name: String)
## An emotion has risen or faded by [constant EMOTION_STEP] or more, or has gone.
signal emotion_changed(emotion: String, intensity: float)

const EMOTION_STEP: float = 0.5
## How often it looks at who is near, and at what it feels.
const SECONDS_BETWEEN_LOOKS: float = 0.25

## What the rules call it. By default that is its parent's name, in snake case. Set it before
## the node enters the tree.
@export var id: String = ""
## Rules with [code]who: KIND[/code] speak for it. A declared character has its own already.
@export var kind: String = ""
## Whether the world forgets it when it leaves the tree. Otherwise it keeps its facts and its
## mind for the next node with its id.
@export var is_temporary: bool = false
## Properties of the parent that are kept as its facts. Write [code]health[/code], or for a fact
## with another name, [code]height=position:y[/code]. When a rule changes the fact, the property follows.
@export var properties: PackedStringArray = []
## How far it can be heard, in pixels or in metres. With 0, everyone hears it.
@export_range(0.0, 1000.0, 0.1, "or_greater") var earshot: float = 0.0

@export_group("With no code")
## An event that it is asked about once, when it has entered the scene.
@export var start_event: String = ""
## An event that it is asked about now and then.
@export var idle_event: String = ""
## The mean time between those, in seconds.
@export_range(0.1, 600.0, 0.1, "or_greater") var idle_seconds: float = 15.0
## For the player: the input action, such as [code]ui_accept[/code], that starts a dialogue
## with the nearest character in earshot.
@export var talk_action: StringName = &""
## The event that that character is asked about.
@export var talk_event: String = "talk"

## The world that it is in.
var world: QuipWorld

## For each fact that is a property, what the parent and the world last had.
var _in_parent: Dictionary[String, Variant] = {}
var _in_world: Dictionary[String, Variant] = {}
## Whom the world was last told can hear it: an array, or null for everyone.
var _listeners: Variant = null
var _emotions: Dictionary[String, float] = {}
var _until_look: float = 0.0
var _until_idle: float = 0.0
var _random: RandomNumberGenerator = RandomNumberGenerator.new()


## The node itself if it is a character, or else its child that is one, or null.
static func of(node: Node) -> QuipCharacter:
	if node == null or node is QuipCharacter:
		return node
	for child: Node in node.get_children():
		if child is QuipCharacter:
			return child
	return null


## The group of a world's characters, or of those among them with one id.
static func group_of(own_world: QuipWorld, who: String = "*") -> StringName:
	return "quip_%d_%s" % [own_world.get_instance_id(), who.to_lower()]


func _ready() -> void:
	world = QuipWorld.find_for(self)
	set_process(world != null)
	if not world:
		return
	id = get_id()
	var namesake: QuipCharacter = world.find_character(id)
	if namesake and namesake.get_parent().get_parent() == get_parent().get_parent():
		push_warning("%s and %s are both the character `%s`" % [namesake.get_path(), get_path(), id])
	add_to_group(group_of(world))
	add_to_group(group_of(world, id))
	world.restarted.connect(_join)
	_random.seed = hash([id, world.random_seed if world.random_seed else randi()])
	_until_look = _random.randf() * SECONDS_BETWEEN_LOOKS
	_until_idle = _random.randf_range(0.5, 1.5) * idle_seconds
	_join()
	if not start_event.is_empty():
		# The rest of the scene has to be ready to show it.
		respond.call_deferred(start_event)


func _exit_tree() -> void:
	request_ready()
	if not is_instance_valid(world):
		return
	world.restarted.disconnect(_join)
	remove_from_group(group_of(world))
	remove_from_group(group_of(world, id))
	if not is_temporary:
		world.after_scene_change(world.see_off.bind(id))
	# A new level may have entered the tree before the old one has left it.
	elif world.is_running() and not world.find_character(id):
		world.request({"op": "remove", "who": id})


func _process(delta: float) -> void:
	if not is_instance_valid(world) or not world.is_running():
		return
	update_facts()
	_until_look -= delta
	if _until_look <= 0.0:
		_until_look = SECONDS_BETWEEN_LOOKS
		update_earshot()
		_update_emotions()
	_until_idle -= delta
	if _until_idle <= 0.0 and not idle_event.is_empty():
		_until_idle = _random.randf_range(0.5, 1.5) * idle_seconds
		respond(idle_event)


func _unhandled_input(event: InputEvent) -> void:
	if talk_action.is_empty() or not world or not QuipInput.presses(event, talk_action):
		return
	update_earshot()
	var near: Array[QuipCharacter] = get_listeners().filter(
		func(other: QuipCharacter) -> bool: return other.can_hear(id)
	)
	near.sort_custom(func(a: QuipCharacter, b: QuipCharacter) -> bool: return distance_to(a) < distance_to(b))
	if world.is_in_dialogue():
		return
	if near.is_empty():
		world.noted.emit("`%s` has nobody in earshot to talk to" % id)
	elif near[0].talk(talk_event, self):
		get_viewport().set_input_as_handled()


## [member id], or else its parent's name in snake case.
func get_id() -> String:
	return get_parent().name.to_snake_case() if id.is_empty() and get_parent() else id


## Asks it about an event, and gives the line that it starts, or null for silence. [param from]
## is a character, or the parent of one.
func respond(on: String, from: Node = null, facts: Dictionary = {}) -> QuipLine:
	return world.respond(on, id, _id_of(from), facts)


## As [method respond], for a conversation with the player, which a dialogue box shows.
func talk(on: String = talk_event, from: Node = null, facts: Dictionary = {}) -> QuipLine:
	return world.talk(on, id, _id_of(from), facts)


## Asks it about the event [code]greet[/code], if [param body] is another character. Connect an
## area's [code]body_entered[/code] to this.
func greet(body: Node) -> void:
	if QuipCharacter.of(body) not in [null, self]:
		respond("greet", body)


## Tells minds that it has done something, to a character or the parent of one.
func raise(on: String, to: Node = null, facts: Dictionary = {}) -> void:
	world.raise(on, id, [_id_of(to)] if QuipCharacter.of(to) else [], facts)


## Ends its conversation.
func stop() -> void:
	world.request({"op": "stop", "who": id})


## Sets one of its facts until that is set again. Null unsets it.
func set_fact(fact: String, value: Variant) -> void:
	world.set_fact(fact, value, id)


## The value of one of its facts, the default, or null.
func get_fact(fact: String) -> Variant:
	return world.get_fact(fact, id)


## Has it take up a goal, such as [code]get_drink(greta)[/code], or drop it.
func set_wants(goal: String, is_wanted: bool = true) -> void:
	set_fact("wants." + goal, is_wanted)


## The steps that it would take for a goal. Nothing changes.
func plan(goal: String) -> PackedStringArray:
	return world.request({"op": "plan", "who": id, "goal": goal}).get("steps", [])


## The steps of plans that it is in the middle of, as after a load.
func get_steps() -> Array[QuipAction]:
	var steps: Array[QuipAction] = []
	for step: Dictionary in world.request({"op": "under_way"}).get("steps", []):
		if step.who.nocasecmp_to(id) == 0:
			steps.append(QuipAction.new(id, step, step.awaits_report))
	return steps


## Ends a step, as [code]done[/code], as [code]failed[/code], or with one of its outcomes.
func report(action_name: String, outcome: String = "done") -> void:
	world.request({"op": "report", "who": id, "action": action_name, "outcome": outcome})


## The intensity of each emotion that it feels.
func get_emotions() -> Dictionary[String, float]:
	var emotions: Dictionary[String, float] = {}
	var native: QuipNativeWorld = world.get_native()
	if native:
		emotions.assign(native.emotions(id))
	return emotions


## The emotion that it feels most, or no text.
func get_strongest_emotion() -> String:
	var emotions: Dictionary[String, float] = get_emotions()
	return "" if emotions.is_empty() else emotions.find_key(emotions.values().max())


## The distance between the two parents, or 0 unless both are in 2D or both in 3D.
func distance_to(other: QuipCharacter) -> float:
	var own: Node = get_parent()
	var theirs: Node = other.get_parent()
	if (own is Node2D and theirs is Node2D) or (own is Node3D and theirs is Node3D):
		return own.global_position.distance_to(theirs.global_position)
	return 0.0


## Whether it would hear the character with this id, by that one's [member earshot] and by any fact that the rules
## declare with [code]limits_earshot[/code]. A line that is nobody's is always heard.
func can_hear(who: String) -> bool:
	var native: QuipNativeWorld = world.get_native()
	return who.is_empty() or (native != null and native.can_hear(id, who))


## The other characters' nodes that are within its [member earshot].
func get_listeners() -> Array[QuipCharacter]:
	var listeners: Array[QuipCharacter] = []
	for other: QuipCharacter in get_tree().get_nodes_in_group(group_of(world)):
		if other != self and (earshot <= 0.0 or distance_to(other) <= earshot):
			listeners.append(other)
	return listeners


## Brings each of its [member properties] and that fact into step. It does so by itself, in each frame and when asked.
func update_facts() -> void:
	var native: QuipNativeWorld = null if properties.is_empty() else world.get_native()
	if not native:
		return
	for entry: String in properties:
		var fact: String = entry.get_slice("=", 0).strip_edges()
		var path: String = entry.substr(entry.find("=") + 1).strip_edges()
		var property: Variant = get_parent().get_indexed(path)
		var stored: Variant = native.fact(id, fact)
		if not _in_parent.has(fact) or not is_same(_in_parent[fact], QuipValues.to_fact(property)):
			set_fact(fact, property)
		elif is_same(_in_world[fact], stored):
			continue
		elif typeof(property) not in [TYPE_NIL, TYPE_OBJECT]:
			get_parent().set_indexed(path, type_convert(stored, typeof(property)))
		_in_parent[fact] = QuipValues.to_fact(get_parent().get_indexed(path))
		_in_world[fact] = native.fact(id, fact)


## Tells the world who can hear it. It does so by itself, now and then and when asked.
func update_earshot() -> void:
	var listeners: Variant = null
	if earshot > 0.0:
		listeners = get_listeners().map(func(other: QuipCharacter) -> String: return other.id)
	if typeof(listeners) != typeof(_listeners) or listeners != _listeners:
		_listeners = listeners
		world.request({"op": "earshot", "who": id, "listeners": listeners})


func _join() -> void:
	if not world.is_running():
		return
	if world.get_native().has_character(id):
		world.request({"op": "present", "who": id, "value": true})
	else:
		world.request({"op": "spawn", "who": id, "kind": QuipValues.to_name(kind)})
	for entry: String in properties:
		var property: String = entry.substr(entry.find("=") + 1).get_slice(":", 0).strip_edges()
		if property not in get_parent():
			push_error("%s has no property `%s` to keep as a fact" % [get_parent().get_path(), property])
	_in_parent.clear()
	_listeners = false
	update_facts()


func _update_emotions() -> void:
	if not emotion_changed.has_connections():
		return
	var felt: Dictionary[String, float] = get_emotions()
	for emotion: String in _emotions.merged(felt):
		var intensity: float = felt.get(emotion, 0.0)
		if intensity == 0.0:
			_emotions.erase(emotion)
			emotion_changed.emit(emotion, 0.0)
		elif absf(intensity - _emotions.get(emotion, 0.0)) >= EMOTION_STEP:
			_emotions[emotion] = intensity
			emotion_changed.emit(emotion, intensity)


static func _id_of(node: Node) -> String:
	var character: QuipCharacter = QuipCharacter.of(node)
	return character.get_id() if character else ""
