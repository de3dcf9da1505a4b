class_name QuipTypewriter
extends RichTextLabel
## A label that shows a line letter by letter.
##
## It waits at [code][lb]pause=0.5/[rb][/code], and changes pace inside
## [code][lb]speed=2[rb][/code].

## A letter has appeared, as for a blip of sound.
signal typed(letter: String)
## The whole line is showing.
signal typing_finished

const DEFAULT_PAUSE: float = 0.5

## With 0, a line appears at once.
@export_range(0.0, 200.0, 1.0, "or_greater") var letters_per_second: float = 45.0

var _words: QuipText
## Time that has passed and has not yet been spent on a letter.
var _seconds: float = 0.0


func _init() -> void:
	bbcode_enabled = true
	fit_content = true
	scroll_active = false
	mouse_filter = MOUSE_FILTER_IGNORE
	# The engine has translated it, and words should not jump to the next row as they grow.
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	visible_characters_behavior = TextServer.VC_CHARS_AFTER_SHAPING


func _process(delta: float) -> void:
	_seconds += delta
	while is_typing():
		var wait: float = _wait_before(visible_characters)
		if _seconds < wait:
			return
		_seconds -= wait
		visible_characters += 1
		typed.emit(_words.text[visible_characters - 1])
		if visible_characters >= _words.text.length():
			skip()


## Begins to show these words.
func type(words: QuipText) -> void:
	_words = words
	_seconds = 0.0
	text = words.to_bbcode()
	visible_characters = 0
	if letters_per_second <= 0.0 or words.text.is_empty():
		skip()


## Whether some of the line has yet to appear.
func is_typing() -> bool:
	return _words != null


## Shows the rest of the line at once.
func skip() -> void:
	if is_typing():
		_words = null
		visible_characters = -1
		typing_finished.emit()


func _wait_before(letter: int) -> float:
	var pace: float = letters_per_second
	var pause: float = 0.0
	for span: Dictionary in _words.spans:
		var value: String = QuipValues.to_text(span.value)
		if span.name.to_lower() == "pause" and span.start == letter:
			pause += DEFAULT_PAUSE if value.is_empty() else _to_seconds(value)
		elif span.name.to_lower() == "speed" and span.start <= letter and letter < span.end:
			pace *= value.to_float() if value.to_float() > 0.0 else 1.0
	return pause + 1.0 / pace


static func _to_seconds(time: String) -> float:
	return time.to_float() / 1000.0 if time.ends_with("ms") else time.to_float()
