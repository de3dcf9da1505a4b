class_name QuipText
extends RefCounted
## Words that a player reads, with their markup.

## The tags that [method to_bbcode] passes on. Add the name of any [RichTextEffect] of your own.
static var bbcode_tags: PackedStringArray = (
	"b i u s code color bgcolor fgcolor font font_size outline_size outline_color hint".split(" ")
	+ "center right fill wave shake rainbow pulse tornado fade".split(" ")
)

## The words, with no markup. It is empty for an answer that has only actions.
var text: String
## Where each tag applies: its [code]name[/code], [code]value[/code], [code]attributes[/code],
## [code]start[/code] and [code]end[/code].
var spans: Array[Dictionary]
## The tags that the writer gave it.
var tags: PackedStringArray


func _init(json: Dictionary) -> void:
	text = QuipValues.to_text(json.get("plain"))
	spans.assign(json.get("spans", []))
	tags = json.get("tags", [])


## The words for a [RichTextLabel]. Only the writer's markup becomes BBCode, so a bracket in
## a player's name stays a bracket.
func to_bbcode() -> String:
	var bbcode: String = ""
	var open: Array[Dictionary] = []
	for at: int in text.length() + 1:
		var wanted: Array[Dictionary] = spans.filter(_covers.bind(at))
		# BBCode has to nest, and spans may overlap.
		while open != wanted.slice(0, open.size()):
			bbcode += "[/%s]" % open.pop_back().name.to_lower()
		for span: Dictionary in wanted.slice(open.size()):
			bbcode += _opening_tag(span)
		open = wanted
		bbcode += "[br]".repeat(spans.filter(_is_break.bind(at)).size())
		bbcode += text.substr(at, 1).replace("[", "[lb]")
	return bbcode


static func _is_break(span: Dictionary, at: int) -> bool:
	return span.start == at and span.name.to_lower() == "br"


static func _covers(span: Dictionary, at: int) -> bool:
	return span.start <= at and at < span.end and span.name.to_lower() in bbcode_tags


static func _opening_tag(span: Dictionary) -> String:
	var tag: String = span.name.to_lower()
	if span.value != null:
		tag += "=" + _quoted(span.value)
	for key: String in span.attributes:
		tag += " %s=%s" % [key, _quoted(span.attributes[key])]
	return "[%s]" % tag


static func _quoted(value: String) -> String:
	return '"%s"' % value if " " in value else value
