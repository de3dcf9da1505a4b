class_name Toolbar
extends Control
## The buttons round the edge of the screen. Each has a key as well.

signal notebook_pressed
signal why_pressed
signal save_pressed
signal load_pressed

const SECONDS_TO_ANNOUNCE: float = 2.0

var _company: Array[Person] = []

@onready var _world: QuipWorld = QuipWorld.find_for(self)
@onready var _village: Village = %Village
@onready var _actions: HBoxContainer = $Actions
@onready var _news: Label = %News


func _ready() -> void:
	_add_button($Always, tr("Notebook"), KEY_N, notebook_pressed.emit)
	_add_button($Always, tr("Why?"), KEY_F3, why_pressed.emit)
	_add_button($Always, tr("Save"), KEY_F5, save_pressed.emit)
	_add_button($Always, tr("Load"), KEY_F9, load_pressed.emit)


func _process(_delta: float) -> void:
	_actions.visible = not _world.is_in_dialogue() and not _village.is_travelling()
	$Hint.visible = not _world.is_in_dialogue()
	if not _actions.visible:
		return
	var company: Array[Person] = _village.get_company()
	if company != _company:
		_company = company
		_list_actions()


func announce(message: String) -> void:
	_news.text = message
	_news.show()
	get_tree().create_timer(SECONDS_TO_ANNOUNCE).timeout.connect(_news.hide)


func _list_actions() -> void:
	for button: Node in _actions.get_children():
		_actions.remove_child(button)
		button.queue_free()
	_add_button(_actions, tr("Search here"), KEY_S, _village.search)
	for index: int in _company.size():
		var person: Person = _company[index]
		var key: Key = KEY_T if person.character.id == Village.COMPANION else (KEY_1 + index) as Key
		_add_button(_actions, person.get_shown_name(), key, _village.talk_to.bind(person))


func _add_button(row: Container, words: String, key: Key, action: Callable) -> void:
	var button: Button = Button.new()
	var press: InputEventKey = InputEventKey.new()
	press.keycode = key
	button.text = "%s  (%s)" % [words, press.as_text()]
	button.focus_mode = FOCUS_NONE
	button.shortcut = Shortcut.new()
	button.shortcut.events = [press]
	button.pressed.connect(action)
	row.add_child(button)
