class_name QuipPlayback
extends RefCounted
## Keeps track of the lines that are playing and the menus that are open, by following the
## protocol's happenings. It is for the addon's own use.

signal line_started(line: QuipLine)
signal line_ended(line: QuipLine)
signal choices_offered(offer: QuipOffer)
signal choice_made(line: QuipLine)
signal conversation_ended(conversation: int)
signal dialogue_started
signal dialogue_ended

var lines: Array[QuipLine] = []
var offers: Array[QuipOffer] = []
## The conversations that are with the player.
var dialogues: Array[int] = []
## The latest answer with words in each conversation, to show with its choices.
var prompts: Dictionary[int, Dictionary] = {}
## The actions that hold their lines.
var awaited_actions: PackedStringArray = []

var _client: QuipClient
## What has happened, and has yet to be told. A handler may add to it.
var _queue: Array[Callable] = []
var _is_telling: bool = false


func _init(client: QuipClient) -> void:
	_client = client


## Moves time on, and ends each line whose time is up, unless it is held.
func tick(seconds: float, most_steps: int = 0) -> void:
	var request: Dictionary = {"op": "tick", "seconds": seconds}
	if most_steps > 0:
		request.most_steps = most_steps
	for happening: Dictionary in _client.request(request).get("happenings", []):
		_queue.append(_follow.bind(happening))
	_tell()
	for line: QuipLine in lines.duplicate():
		if not line.is_held() and _client.native.now() >= line.time + line.duration:
			line.finish()


## Starts the line that is a request's reply, after telling of whatever that has cut off.
func start(answer: Dictionary, is_dialogue: bool = false) -> QuipLine:
	if answer.get("rule") == null:
		return null
	var line: QuipLine = QuipLine.new(answer)
	_queue.append(_start.bind(line, is_dialogue))
	_tell()
	return line


func choose(offer: QuipOffer, choice: QuipChoice) -> QuipLine:
	var who: Variant = QuipValues.to_name(offer.who)
	var answer: Dictionary = _client.request({"op": "choose", "who": who, "id": choice.id})
	if answer.has("error"):
		return null
	var line: QuipLine = QuipLine.new(answer)
	_queue.append_array([_close.bind(offer), _start_chosen.bind(line)])
	tick(0.0)
	return line


## Whether a choice goes on as a line. One that is not voiced takes no time, and is not said aloud.
func is_said(choice: QuipLine) -> bool:
	return (
		choice.duration > 0.0 or choice.actions.any(func(own: QuipAction) -> bool: return own.name in awaited_actions)
	)


## Takes down all that is shown, and puts up what the world has in progress.
func redraw(in_progress: Array[int]) -> void:
	_queue = [_redraw.bind(in_progress.duplicate())]
	_tell()


# Signals are emitted in the order that things happened, even if a handler calls the world.
func _tell() -> void:
	if _is_telling:
		return
	_is_telling = true
	while not _queue.is_empty():
		_queue.pop_front().call()
	_is_telling = false


func _follow(happening: Dictionary) -> void:
	match happening.kind:
		"line":
			_start(QuipLine.new(happening), false)
		"line_ended":
			var id: String = QuipValues.to_text(happening.line)
			for line: QuipLine in _of_happening(lines, happening):
				if line.id == id:
					_end(line)
					break
		"choices":
			_offer(happening)
		"choices_changed":
			for offer: QuipOffer in _of_happening(offers, happening):
				offer.read_choices(happening)
		"choices_closed":
			for offer: QuipOffer in _of_happening(offers, happening):
				_close(offer)
		"timed_out" when happening.chosen != null:
			_start_chosen(QuipLine.new(happening.chosen))
		"conversation_ended":
			_end_conversation(happening.conversation)


func _of_happening(items: Array, happening: Dictionary) -> Array:
	var who: String = QuipValues.to_text(happening.who)
	var conversation: int = happening.conversation
	return items.filter(func(item: RefCounted) -> bool: return item.who == who and item.conversation == conversation)


func _start(line: QuipLine, is_dialogue: bool) -> void:
	if is_dialogue:
		_add_dialogue(line.conversation)
	line.is_dialogue = line.conversation in dialogues
	for action: QuipAction in line.actions:
		if action.name in awaited_actions:
			line.hold()
			action.finished.connect(line.release, CONNECT_ONE_SHOT)
	var takes_time: bool = line.duration > 0.0 or not line.text.is_empty() or line.is_held()
	line.is_playing = line.conversation != 0 and takes_time
	if line.is_playing:
		lines.append(line)
		if not line.text.is_empty():
			prompts[line.conversation] = line.answer.merged({"do": []}, true)
		# Binding the line itself would keep it alive.
		line.finish_requested.connect(_finish.bind(line.who, line.id))
	line_started.emit(line)


func _start_chosen(line: QuipLine) -> void:
	choice_made.emit(line)
	if is_said(line):
		_start(line, false)


func _finish(who: String, id: String) -> void:
	_client.request({"op": "finished", "who": QuipValues.to_name(who), "line": QuipValues.to_name(id)})
	for line: QuipLine in lines:
		if line.who == who and line.id == id:
			line.is_playing = false
	tick(0.0)


func _end(line: QuipLine) -> void:
	lines.erase(line)
	line.is_playing = false
	line.ended.emit()
	line_ended.emit(line)


func _offer(json: Dictionary) -> void:
	var offer: QuipOffer = QuipOffer.new(json, _client.native.now())
	if prompts.has(offer.conversation):
		offer.prompt = QuipLine.new(prompts[offer.conversation])
	_add_dialogue(offer.conversation)
	offers.append(offer)
	choices_offered.emit(offer)


func _close(offer: QuipOffer) -> void:
	if offer in offers:
		offers.erase(offer)
		offer.closed.emit()


func _add_dialogue(conversation: int) -> void:
	if conversation != 0 and conversation not in dialogues:
		dialogues.append(conversation)
		if dialogues.size() == 1:
			dialogue_started.emit()


func _end_conversation(conversation: int) -> void:
	for line: QuipLine in lines.duplicate():
		if line.conversation == conversation:
			_end(line)
	prompts.erase(conversation)
	conversation_ended.emit(conversation)
	if conversation in dialogues:
		dialogues.erase(conversation)
		if dialogues.is_empty():
			dialogue_ended.emit()


func _redraw(in_progress: Array[int]) -> void:
	for line: QuipLine in lines.duplicate():
		_end(line)
	for offer: QuipOffer in offers.duplicate():
		_close(offer)
	var had_dialogue: bool = not dialogues.is_empty()
	dialogues = in_progress
	if had_dialogue and dialogues.is_empty():
		dialogue_ended.emit()
	elif not had_dialogue and not dialogues.is_empty():
		dialogue_started.emit()
	var under_way: Dictionary = _client.request({"op": "under_way"})
	for json: Dictionary in under_way.get("lines", []):
		var line: QuipLine = QuipLine.new(json)
		if line.text.is_empty() and line.duration == 0.0:
			# It was waiting for an action, which nothing is now left to finish.
			_queue.append(_finish.bind(line.who, line.id))
		else:
			_start(line, false)
	for offer: Dictionary in under_way.get("offers", []):
		_offer(offer)
