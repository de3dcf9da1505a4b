class_name Spot
extends Marker2D
## A place on the map, where people stand. Its name in snake case is what the rules call it.

## The distance from one place to the next.
const SIZE: Vector2 = Vector2(410, 205)


## The middle of the building and the people in front of it.
func get_middle() -> Vector2:
	return position + Vector2.UP * 60.0
