class_name QuipBubbles
extends Control
## Shows barks and overheard talk, in a bubble over each speaker, in 2D or in 3D.
##
## Put one under a [CanvasLayer]. It leaves conversations with the player to a
## [QuipDialogueBox], if the scene has one. A speaker with no place on the screen is shown at the
## top.

const GAP: float = 4.0

## How far above a [Node2D] the bubble is, in its pixels.
@export var height_2d: float = 48.0
## How far above a [Node3D] the bubble is, in metres.
@export var height_3d: float = 2.0
## A longer line goes on to another row.
@export var most_width: float = 280.0
## With 0, a line appears at once.
@export_range(0.0, 200.0, 1.0, "or_greater") var letters_per_second: float = 0.0
## If it is set, only lines that this character can hear are shown. It is usually the player.
@export var listener: QuipCharacter

@onready var _world: QuipWorld = QuipWorld.find_for(self)


func _ready() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	# Speakers and cameras have moved by then.
	process_priority = 1000
	if _world:
		_world.line_started.connect(_on_line_started)


func _process(_delta: float) -> void:
	var taken: Array[Rect2] = []
	for bubble: QuipBubble in get_bubbles():
		_place(bubble, taken)


## The bubbles of the lines that are being said, the oldest first.
func get_bubbles() -> Array[QuipBubble]:
	var bubbles: Array[QuipBubble] = []
	for child: Node in get_children():
		if child is QuipBubble and not child.is_queued_for_deletion():
			bubbles.append(child)
	return bubbles


func _on_line_started(line: QuipLine) -> void:
	if line.text.is_empty() or not line.is_playing or not is_inside_tree():
		return
	if line.is_dialogue and get_tree().has_group(QuipDialogueBox.GROUP):
		return
	var bubble: QuipBubble = QuipBubble.new(line, most_width)
	bubble.typewriter.letters_per_second = letters_per_second
	bubble.hide()
	line.ended.connect(bubble.queue_free)
	add_child(bubble)


## Keeps it on the screen, and above any that it would cover.
func _place(bubble: QuipBubble, taken: Array[Rect2]) -> void:
	var screen: Rect2 = get_viewport_rect()
	var character: QuipCharacter = _world.find_character(bubble.line.who)
	var body: Node = character.get_parent() if character else null
	var has_place: bool = body is Node2D or body is Node3D
	var point: Vector2 = _point_above(body) if has_place else Vector2(screen.get_center().x, 0.0)
	var is_heard: bool = not is_instance_valid(listener) or listener.can_hear(bubble.line.who)
	bubble.visible = is_heard and screen.grow(most_width / 2.0).has_point(point)
	if not bubble.visible:
		return
	bubble.reset_size()
	var corner: Vector2 = point - Vector2(bubble.size.x / 2.0, bubble.size.y + QuipBubble.TAIL)
	var area: Rect2 = Rect2(corner.min(screen.end - bubble.size).maxf(GAP), bubble.size)
	for _pass: int in taken.size():
		for other: Rect2 in taken.filter(area.intersects):
			var above: float = other.position.y - area.size.y - QuipBubble.TAIL - GAP
			area.position.y = above if above >= 0.0 else other.end.y + QuipBubble.TAIL + GAP
	taken.append(area)
	bubble.global_position = area.position.round()
	bubble.tail_x = point.x - area.position.x if has_place else NAN


## It is infinite for a body that is behind the camera.
func _point_above(body: Node) -> Vector2:
	if body is Node2D:
		return body.get_canvas_transform() * (body.global_position + Vector2.UP * height_2d)
	var camera: Camera3D = body.get_viewport().get_camera_3d()
	var head: Vector3 = body.global_position + Vector3.UP * height_3d
	if camera == null or camera.is_position_behind(head):
		return Vector2.INF
	return camera.unproject_position(head)
