class_name Village
extends Node2D
## The map. It walks the inspector to whatever is clicked, and draws everyone else at their `place`.

const PLAYER: String = "inspector"
const COMPANION: String = "tansy"
const SECONDS_BETWEEN_LOOKS: float = 0.2
const SPACING: float = 52.0
const NAME_TAG_HEIGHT: float = 100.0
const CLOSE_UP: float = 1.6
## In a close-up, the camera looks this far below the people, which keeps them clear of the dialogue box.
const CLOSE_UP_DROP: float = 55.0

## Where the inspector is walking to, and whom to talk to there.
var _destination: Spot
var _quarry: Person
var _until_look: float = 0.0

@onready var _world: QuipWorld = QuipWorld.find_for(self)
@onready var _player: Person = $People/Inspector
@onready var _companion: Person = $People/Tansy
@onready var _name_tag: Label = $NameTag
@onready var _camera: Camera2D = $Camera
@onready var _middle: Vector2 = _camera.position


func _process(delta: float) -> void:
	_until_look -= delta
	if _until_look <= 0.0:
		_until_look = SECONDS_BETWEEN_LOOKS
		_arrange_people()
	if _destination and not _player.is_walking() and not _world.is_in_dialogue():
		_arrive()
	_move_camera(delta)
	_place_name_tag()


func _unhandled_input(event: InputEvent) -> void:
	var here: Spot = _destination if _destination else get_spot_of(_player)
	if _world.is_in_dialogue() or not here:
		return
	var click: InputEventMouseButton = make_input_local(event) as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		_on_click(click.position)
	var arrows: Dictionary[StringName, Vector2] = {
		&"ui_left": Vector2.LEFT, &"ui_right": Vector2.RIGHT, &"ui_up": Vector2.UP, &"ui_down": Vector2.DOWN
	}
	for action: StringName in arrows:
		if event.is_action_pressed(action):
			walk_to(_nearest_spot(here.position + arrows[action] * Spot.SIZE))


func walk_to(spot: Spot) -> void:
	_quarry = null
	_destination = spot if spot != get_spot_of(_player) or _destination else null
	_arrange_people()


## Follows someone until they are in the same place, and starts talking.
func talk_to(person: Person) -> void:
	walk_to(get_spot_of(_player if person == _companion else person))
	if _destination:
		_quarry = person
	else:
		person.character.talk("consult" if person == _companion else "talk", _player)


func search() -> void:
	_companion.character.talk("search", _player)


## Those whom the inspector can talk to without walking, the companion last.
func get_company() -> Array[Person]:
	var company: Array[Person] = []
	var here: Spot = get_spot_of(_player)
	for person: Person in $People.get_children():
		if person.can_be_talked_to and person != _companion and get_spot_of(person) == here:
			company.append(person)
	company.append(_companion)
	return company


func get_spot_of(person: Person) -> Spot:
	var place: Variant = person.character.get_fact("place")
	return $Spots.get_node(str(place).to_pascal_case()) if place else null


func is_travelling() -> bool:
	return _destination != null


## For a new game or a load, when nobody should be seen to walk.
func put_everyone_in_place() -> void:
	_destination = null
	_quarry = null
	_arrange_people()
	for person: Person in $People.get_children():
		person.position = person.goal


func _on_click(point: Vector2) -> void:
	var person: Person = _person_at(point)
	if person:
		talk_to(person)
	else:
		walk_to(_nearest_spot(point))


func _person_at(point: Vector2) -> Person:
	for person: Person in $People.get_children():
		if person.can_be_talked_to and person.covers(to_global(point)):
			return person
	return null


## Names whoever is under the mouse.
func _place_name_tag() -> void:
	var person: Person = _person_at(get_local_mouse_position())
	_name_tag.visible = person != null and not _world.is_in_dialogue()
	if _name_tag.visible:
		_name_tag.text = person.get_shown_name()
		_name_tag.reset_size()
		_name_tag.position = person.position + Vector2(-_name_tag.size.x / 2.0, -NAME_TAG_HEIGHT)


func _arrive() -> void:
	var has_moved: bool = _destination != get_spot_of(_player)
	_player.character.set_fact("place", _destination.name.to_snake_case())
	_destination = null
	if _quarry:
		talk_to(_quarry)
	elif has_moved:
		_companion.character.respond("arrive", _player)


## Stands those who are in each place in a row.
func _arrange_people() -> void:
	var players_spot: Spot = _destination if _destination else get_spot_of(_player)
	var rows: Dictionary[Spot, Array] = {}
	for person: Person in $People.get_children():
		var spot: Spot = players_spot if person in [_player, _companion] else get_spot_of(person)
		person.visible = spot != null
		if spot:
			rows.get_or_add(spot, []).append(person)
	for spot: Spot in rows:
		var row: Array = rows[spot]
		for index: int in row.size():
			row[index].goal = spot.position + Vector2(SPACING * (index - (row.size() - 1) / 2.0), 0.0)


func _move_camera(delta: float) -> void:
	var spot: Spot = get_spot_of(_player) if _world.is_in_dialogue() else null
	var share: float = minf(1.0, 5.0 * delta)
	_camera.position = _camera.position.lerp(spot.position + Vector2.DOWN * CLOSE_UP_DROP if spot else _middle, share)
	_camera.zoom = _camera.zoom.lerp(Vector2.ONE * (CLOSE_UP if spot else 1.0), share)


func _nearest_spot(point: Vector2) -> Spot:
	var nearest: Spot = $Spots.get_child(0)
	for spot: Spot in $Spots.get_children():
		if spot.get_middle().distance_to(point) < nearest.get_middle().distance_to(point):
			nearest = spot
	return nearest
