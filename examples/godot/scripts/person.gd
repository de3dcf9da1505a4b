class_name Person
extends Sprite2D
## Someone on the map, who walks toward a goal. Out of the inspector's earshot, their speech is three dots.

const SPEED: float = 380.0
const INK: Color = Color("3b3128")

@export var can_be_talked_to: bool = true

var goal: Vector2
var _is_speaking: bool = false

@onready var character: QuipCharacter = $Character
@onready var _standing_offset: Vector2 = offset


func _ready() -> void:
	goal = position
	character.line_started.connect(_on_line_started)
	character.line_ended.connect(_on_line_ended)


func _process(delta: float) -> void:
	position = position.move_toward(goal, SPEED * delta)
	var bounce: float = absf(sin(position.distance_to(goal) / 14.0))
	offset = _standing_offset + Vector2.UP * 18.0 * bounce
	queue_redraw()


func _draw() -> void:
	if _is_speaking and not character.world.find_character(Village.PLAYER).can_hear(character.id):
		draw_style_box(ThemeDB.get_project_theme().get_stylebox(&"panel", &"QuipBubble"), Rect2(-80, -400, 160, 76))
		for x: float in [-42.0, 0.0, 42.0]:
			draw_circle(Vector2(x, -362.0), 11.0, INK)


func covers(point: Vector2) -> bool:
	return visible and get_rect().has_point(to_local(point))


func is_walking() -> bool:
	return not position.is_equal_approx(goal)


## Their name in the player's language.
func get_shown_name() -> String:
	for member: Dictionary in character.world.request({"op": "characters"}).characters:
		if member.who == character.id:
			return member.name
	return name


func _on_line_started(line: QuipLine) -> void:
	_is_speaking = _is_speaking or not line.text.is_empty()


func _on_line_ended(_line: QuipLine) -> void:
	_is_speaking = false
