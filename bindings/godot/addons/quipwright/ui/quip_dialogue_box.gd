class_name QuipDialogueBox
extends PanelContainer
## Shows conversations with the player: the speaker, a portrait, the line, and any choices.
##
## Put it under a [CanvasLayer]. It takes its look from the theme, in which the type variations
## [code]QuipDialogueBox[/code], [code]QuipSpeaker[/code] and [code]QuipLineText[/code] style the
## panel, the name and the line. It goes on working while the game is paused.

const GROUP: StringName = &"quip_dialogue_box"
const MARGIN: int = 16
const GAP: int = 10
const FOCUS_OUTLINE: int = 2
const MOST_WIDTH: float = 860.0
## The share of the screen's height past which it scrolls.
const MOST_HEIGHT: float = 0.7
## It stays up through a gap between lines that is shorter than this.
const SECONDS_TO_LINGER: float = 0.5

## The input action that shows the rest of a line, and then goes on. A click or a tap does too.
@export var advance_action: StringName = &"ui_accept"
## With 0, a line appears at once.
@export_range(0.0, 200.0, 1.0, "or_greater") var letters_per_second: float = 45.0
## Whether a line goes on by itself, when it has been typed and said.
@export var auto_advance: bool = false
## Pictures by character and tag. A line of Mara's with the tag [code]angry[/code] shows
## [code]mara/angry[/code], or else [code]mara[/code].
@export var portraits: Dictionary[String, Texture2D] = {}
## The room for a portrait.
@export var portrait_size: Vector2 = Vector2(112, 112)
## Whether it keeps to the bottom of the screen. Turn this off to lay it out yourself.
@export var places_itself: bool = true

## The label that shows the line.
var typewriter: QuipTypewriter = QuipTypewriter.new()
## The choices.
var menu: QuipChoiceMenu = QuipChoiceMenu.new()
## The label that shows who is speaking.
var speaker: Label = Label.new()
## The speaker's picture.
var portrait: TextureRect = TextureRect.new()

var _line: QuipLine
var _is_holding: bool = false
## Lines that began while another was showing. Each is held until it has had its turn.
var _queued: Array[QuipLine] = []
var _idle_seconds: float = 0.0
var _prompt: Label = Label.new()
var _scroll: ScrollContainer = ScrollContainer.new()

@onready var _world: QuipWorld = QuipWorld.find_for(self)


func _init() -> void:
	theme_type_variation = &"QuipDialogueBox"
	process_mode = PROCESS_MODE_ALWAYS
	add_to_group(GROUP)


func _ready() -> void:
	hide()
	_add_controls()
	if not _world:
		return
	menu.chosen.connect(_on_chosen)
	_world.line_started.connect(_on_line_started)
	_world.line_ended.connect(_show_next.unbind(1))
	_world.choices_offered.connect(_show_next.unbind(1))
	_world.dialogue_ended.connect(_clear)
	_world.restarted.connect(_clear)
	# A scene may have been entered in the middle of a dialogue.
	for line: QuipLine in _world.get_lines():
		_on_line_started(line)
	_show_next()


func _exit_tree() -> void:
	if _is_holding:
		_queued.append(_line)
	if is_instance_valid(_world):
		for line: QuipLine in _queued:
			_world.after_scene_change(line.release)
	_clear()


func _process(delta: float) -> void:
	if not visible:
		return
	_show_next()
	_idle_seconds = 0.0 if menu.get_offer() or (_line and _line.is_playing) else _idle_seconds + delta
	if _idle_seconds > SECONDS_TO_LINGER:
		_clear()
	var is_read: bool = _is_holding and _line.is_playing and not typewriter.is_typing()
	_prompt.modulate.a = 1.0 if is_read and not auto_advance else 0.0
	if is_read and auto_advance and _world.get_time() >= _line.time + _line.duration:
		_let_go()
	var room: Vector2 = get_viewport_rect().size
	_scroll.custom_minimum_size.y = minf(_scroll.get_child(0).get_combined_minimum_size().y, room.y * MOST_HEIGHT)
	if places_itself:
		room = get_parent_area_size()
		size = Vector2(minf(MOST_WIDTH, room.x - 2 * MARGIN), 0.0)
		position = Vector2((room.x - size.x) / 2.0, room.y - size.y - MARGIN)


func _gui_input(event: InputEvent) -> void:
	_unhandled_input(event)


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	var is_click: bool = click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT
	if visible and (is_click or QuipInput.presses(event, advance_action)):
		get_viewport().set_input_as_handled()
		advance()


## Shows the rest of the line, or if it is all showing, goes on to what follows.
func advance() -> void:
	if typewriter.is_typing():
		typewriter.skip()
	elif _line:
		_line.finish()


func _add_controls() -> void:
	var row: HBoxContainer = HBoxContainer.new()
	row.add_theme_constant_override(&"separation", MARGIN)
	var column: VBoxContainer = VBoxContainer.new()
	column.add_theme_constant_override(&"separation", GAP)
	_scroll.size_flags_horizontal = SIZE_EXPAND_FILL
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_scroll.follow_focus = true
	_scroll.add_child(_with_margin(column, FOCUS_OUTLINE))
	portrait.custom_minimum_size = portrait_size
	portrait.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	portrait.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	portrait.size_flags_vertical = SIZE_SHRINK_BEGIN
	speaker.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	typewriter.theme_type_variation = &"QuipLineText"
	typewriter.typing_finished.connect(_on_typing_finished)
	_prompt.text = "»"
	_prompt.size_flags_vertical = SIZE_SHRINK_END
	for control: Control in [speaker, typewriter, menu]:
		column.add_child(control)
	for control: Control in [portrait, _scroll, _prompt]:
		row.add_child(control)
	add_child(_with_margin(row, MARGIN), false, INTERNAL_MODE_FRONT)
	QuipTheme.give_default_panel(self, Color(0.08, 0.09, 0.12, 0.94))
	_clear()


func _with_margin(control: Control, width: int) -> MarginContainer:
	var margins: MarginContainer = MarginContainer.new()
	margins.size_flags_horizontal = SIZE_EXPAND_FILL
	for side: String in ["left", "top", "right", "bottom"]:
		margins.add_theme_constant_override("margin_" + side, width)
	margins.add_child(control)
	return margins


func _on_line_started(line: QuipLine) -> void:
	if not line.is_dialogue or line.text.is_empty() or not is_inside_tree():
		return
	line.hold()
	_queued.append(line)
	_show_next()


## Shows the next line once the last has been read, and a menu once there are no lines to wait for.
func _show_next() -> void:
	if not is_inside_tree() or (_is_holding and _line.is_playing):
		return
	_queued = _queued.filter(func(line: QuipLine) -> bool: return line.is_playing)
	if not _queued.is_empty():
		_line = _queued.pop_front()
		_is_holding = true
		_show_line(_line)
	elif not menu.get_offer() and not _world.get_offers().is_empty():
		_show_offer(_world.get_offers()[0])


func _show_line(line: QuipLine) -> void:
	speaker.theme_type_variation = QuipTheme.variation_or(self, &"QuipSpeaker", &"HeaderSmall")
	speaker.text = line.speaker
	speaker.visible = not line.speaker.is_empty()
	portrait.texture = _portrait_for(line)
	portrait.visible = portrait.texture != null
	show()
	typewriter.show()
	typewriter.letters_per_second = letters_per_second
	typewriter.type(line)
	_scroll.scroll_vertical = 0


# A question and its answers are read together, so the menu does not wait for a key.
func _on_typing_finished() -> void:
	if _line and _line.is_playing:
		if _world.get_native().choices_follow(_line.who, _line.id, _line.conversation):
			_let_go()


func _show_offer(offer: QuipOffer) -> void:
	if offer.prompt and (_line == null or _line.conversation != offer.conversation):
		_let_go()
		_line = offer.prompt
		_show_line(offer.prompt)
		typewriter.skip()
	show()
	menu.open(offer, _world)


func _on_chosen(choice: QuipChoice) -> void:
	if menu.get_offer() and choice in menu.get_offer().choices:
		_world.choose(menu.get_offer(), choice)


func _let_go() -> void:
	if _is_holding:
		_is_holding = false
		_line.release()


func _clear() -> void:
	_line = null
	_is_holding = false
	_queued.clear()
	_idle_seconds = 0.0
	typewriter.skip()
	for control: Control in [self, speaker, portrait, typewriter]:
		control.hide()


func _portrait_for(line: QuipLine) -> Texture2D:
	for tag: String in line.tags:
		if portraits.has("%s/%s" % [line.who, tag]):
			return portraits["%s/%s" % [line.who, tag]]
	return portraits.get(line.who)
