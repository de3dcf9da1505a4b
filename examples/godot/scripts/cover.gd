class_name Cover
extends ColorRect
## The screen before a case and after it. The game is paused behind it.

signal new_case_pressed
signal load_pressed

@onready var _subtitle: Label = $Middle/Card/Column/Subtitle
@onready var _new_case: Button = $Middle/Card/Column/NewCase
@onready var _load: Button = $Middle/Card/Column/Load


func _ready() -> void:
	_new_case.pressed.connect(new_case_pressed.emit)
	_load.pressed.connect(load_pressed.emit)


func open(subtitle: String, has_save: bool) -> void:
	_subtitle.text = subtitle
	_load.visible = has_save
	show()
	_new_case.grab_focus()
	get_tree().paused = true


func close() -> void:
	hide()
	get_tree().paused = false
