class_name QuipLine
extends QuipText
## What a character says or does.
##
## It lasts for its [member duration], unless something calls [method hold] as it starts. A
## dialogue box and a voice do so.

## It has been heard out, or cut off.
signal ended
## Something has said that it is over. It is for the world to hear.
signal finish_requested

## The character's id, or no text for a line that is nobody's.
var who: String
## The character's name in the player's language.
var speaker: String
## The line's id.
var id: String
## The id of the rule that gave it.
var rule: String
## The key of its recording.
var audio: String
## For a line with a plural or other wordings, the key of the recording of just these words.
var take: String
## What the character does.
var actions: Array[QuipAction]
## The world's time when it began, in seconds.
var time: float
## How long it takes to say, in seconds.
var duration: float
## The number of its conversation, or 0 for actions that are part of none.
var conversation: int
## Whether its conversation is with the player, and so belongs in a dialogue box.
var is_dialogue: bool = false
## Whether it is still being said.
var is_playing: bool = false
## The answer as the JSON protocol has it.
var answer: Dictionary

var _holds: int = 0


func _init(json: Dictionary) -> void:
	super(json)
	answer = json
	who = QuipValues.to_text(json.who)
	speaker = QuipValues.to_text(json.speaker)
	id = QuipValues.to_text(json.line)
	rule = json.rule
	audio = QuipValues.to_text(json.audio)
	take = json.get("take", "")
	time = json.time
	duration = json.duration
	conversation = json.conversation
	for action: Dictionary in json["do"]:
		actions.append(QuipAction.new(who, action, json.get("awaits_report", false)))


## Keeps the line going until [method release] or [method finish].
func hold() -> void:
	_holds += 1


## Undoes one [method hold]. The line ends when the last is undone.
func release() -> void:
	_holds -= 1
	if _holds == 0:
		finish()


## Whether anything is holding it.
func is_held() -> bool:
	return _holds > 0


## Ends the line now, as heard out, whatever is holding it.
func finish() -> void:
	if is_playing:
		finish_requested.emit()


func _to_string() -> String:
	return "%s: %s" % [speaker, text]
