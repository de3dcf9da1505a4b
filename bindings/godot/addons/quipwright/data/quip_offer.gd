class_name QuipOffer
extends RefCounted
## The choices with which a character waits for the player.

## Some of the choices have come, gone or been greyed out.
signal changed
## One has been taken, the time has run out, or the talk has been cut off.
signal closed

## The id of the character who offers them.
var who: String
## The choices, in order.
var choices: Array[QuipChoice]
## The last line before them, or null.
var prompt: QuipLine
## The number of its conversation.
var conversation: int
## How many seconds the player was given, or [constant @GDScript.INF].
var timeout: float = INF
## The world's time when those run out.
var deadline: float = INF


func _init(json: Dictionary, now: float) -> void:
	who = QuipValues.to_text(json.who)
	conversation = json.conversation
	if json.timeout != null:
		timeout = json.timeout
		deadline = now + timeout
	read_choices(json)


## Takes the choices from a happening of the protocol. It is for the addon's own use.
func read_choices(json: Dictionary) -> void:
	choices.clear()
	for choice: Dictionary in json.choices:
		choices.append(QuipChoice.new(choice))
	changed.emit()
