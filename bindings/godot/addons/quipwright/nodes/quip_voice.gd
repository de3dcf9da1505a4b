class_name QuipVoice
extends Node
## Plays the recording of each line that has one, and holds the line until it has finished.
##
## It looks for [code]SPEAKER/KEY.ogg[/code] and then [code]KEY.ogg[/code], where the key is
## [member QuipLine.take] or else [member QuipLine.audio]. It does so in a folder for the locale,
## such as [code]pt-BR[/code], then in one for the language, and last in [member folder] itself.

## A recording has begun.
signal started(line: QuipLine)
## A recording has been played to its end.
signal finished(line: QuipLine)

const EXTENSIONS: PackedStringArray = ["ogg", "wav", "mp3"]

## The folder of recordings.
@export_dir var folder: String = "res://voice"
## The audio bus to play on.
@export var bus: StringName = &"Master"
## Whether a line comes from its speaker's place in 2D or 3D. Dialogue with the player never does.
@export var is_positional: bool = true

@onready var _world: QuipWorld = QuipWorld.find_for(self)


func _ready() -> void:
	if _world:
		_world.line_started.connect(_play)


## The path of a line's recording in the present language, or no text.
func find_recording(line: QuipLine) -> String:
	if line.audio.is_empty():
		return ""
	var locale: String = _world.get_locale()
	for language: String in [locale, locale.replace("-", "_"), locale.get_slice("-", 0), ""]:
		# A name that Windows keeps for a device, such as `con`, has `_` after it.
		for speaker: String in [line.who, line.who + "_", ""]:
			for key: String in [line.audio] if line.take.is_empty() else [line.take, line.audio]:
				var stem: String = folder.path_join(language).path_join(speaker).path_join(key)
				for extension: String in EXTENSIONS:
					if ResourceLoader.exists("%s.%s" % [stem, extension]):
						return "%s.%s" % [stem, extension]
	return ""


func _play(line: QuipLine) -> void:
	var path: String = find_recording(line)
	if path.is_empty() or not line.is_playing:
		return
	var stream: AudioStream = load(path)
	# After a load, the line is part of the way through.
	var heard: float = _world.get_time() - line.time
	if heard >= stream.get_length():
		return
	var player: Node = _add_player(line)
	player.stream = stream
	player.bus = bus
	player.finished.connect(_on_finished.bind(line), CONNECT_ONE_SHOT)
	player.tree_exiting.connect(line.release, CONNECT_DEFERRED | CONNECT_ONE_SHOT)
	player.finished.connect(player.queue_free)
	line.ended.connect(player.queue_free)
	line.hold()
	player.play(heard)
	started.emit(line)


func _add_player(line: QuipLine) -> Node:
	var character: QuipCharacter = _world.find_character(line.who)
	var has_place: bool = is_positional and character != null and not line.is_dialogue
	var body: Node = character.get_parent() if has_place else null
	var player: Node
	if body is Node2D:
		player = AudioStreamPlayer2D.new()
	elif body is Node3D:
		player = AudioStreamPlayer3D.new()
	else:
		player = AudioStreamPlayer.new()
		body = self
	body.add_child(player)
	return player


func _on_finished(line: QuipLine) -> void:
	finished.emit(line)
