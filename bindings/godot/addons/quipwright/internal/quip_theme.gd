class_name QuipTheme
extends RefCounted
## Gives controls a readable look where the game's theme has none for them. It is for the
## addon's own use.

const CORNER_RADIUS: int = 10


## The themes that the game has given a control, its parents or the project.
static func themes_of(control: Control) -> Array[Theme]:
	var themes: Array[Theme] = []
	var node: Node = control
	while node is Control or node is Window:
		if node.theme:
			themes.append(node.theme)
		node = node.get_parent()
	if ThemeDB.get_project_theme():
		themes.append(ThemeDB.get_project_theme())
	return themes


## The type variation if the game has styled it, or else one of Godot's own.
static func variation_or(control: Control, variation: StringName, other: StringName) -> StringName:
	for theme: Theme in themes_of(control):
		if variation in theme.get_type_list():
			return variation
	return other


## Godot's own panel is too faint to read from over a game, so it is replaced.
static func give_default_panel(panel: PanelContainer, color: Color, margin: float = 0.0) -> void:
	var style: StyleBoxFlat = StyleBoxFlat.new()
	style.bg_color = color
	style.set_corner_radius_all(CORNER_RADIUS)
	style.set_content_margin_all(margin)
	_restyle(panel, style)
	panel.theme_changed.connect(_restyle.bind(panel, style))


static func _restyle(panel: PanelContainer, default: StyleBox) -> void:
	var is_themed: bool = themes_of(panel).any(
		func(theme: Theme) -> bool:
			return (
				theme.has_stylebox(&"panel", panel.theme_type_variation)
				or theme.has_stylebox(&"panel", &"PanelContainer")
			)
	)
	if not panel.has_theme_stylebox_override(&"panel"):
		if not is_themed:
			panel.add_theme_stylebox_override(&"panel", default)
	elif is_themed and panel.get_theme_stylebox(&"panel") == default:
		panel.remove_theme_stylebox_override(&"panel")
