class_name QuipChoice
extends QuipText
## One thing that the player can say.

## Its id.
var id: String
## False for one that is shown greyed out.
var is_available: bool
## Whether the player has taken it before.
var was_taken: bool


func _init(json: Dictionary) -> void:
	super(json)
	id = json.id
	is_available = json.available
	was_taken = json.taken
