class_name QuipBubble
extends PanelContainer
## One line, with a tail that points at its speaker. [QuipBubbles] makes and places these.
##
## The theme's type variations [code]QuipBubble[/code] and [code]QuipBubbleText[/code] style it.

const PADDING: float = 9.0
const TAIL: float = 9.0

## The line that it shows.
var line: QuipLine
## The label that shows it.
var typewriter: QuipTypewriter = QuipTypewriter.new()
## Where the tail is, from the left edge. With NAN there is none.
var tail_x: float = NAN:
	set(value):
		tail_x = value
		queue_redraw()

var _most_width: float


func _init(shown: QuipLine, most_width: float) -> void:
	line = shown
	_most_width = most_width
	theme_type_variation = &"QuipBubble"
	mouse_filter = MOUSE_FILTER_IGNORE
	typewriter.theme_type_variation = &"QuipBubbleText"
	add_child(typewriter)


func _ready() -> void:
	QuipTheme.give_default_panel(self, Color(0.08, 0.09, 0.12), PADDING)
	typewriter.autowrap_mode = TextServer.AUTOWRAP_OFF
	typewriter.type(line)
	typewriter.custom_minimum_size.x = minf(typewriter.get_content_width() + 1.0, _most_width)
	typewriter.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART


func _draw() -> void:
	var style: StyleBoxFlat = get_theme_stylebox(&"panel") as StyleBoxFlat
	if style and not is_nan(tail_x):
		var root: Vector2 = Vector2(clampf(tail_x, 2.0 * TAIL, size.x - 2.0 * TAIL), size.y)
		var corners: PackedVector2Array = [Vector2(-TAIL, 0), Vector2(TAIL, 0), Vector2(0, TAIL)]
		draw_colored_polygon(Transform2D(0.0, root) * corners, style.bg_color)
