extends "case.gd"
## Draws the box, the bubbles and the overlay, and saves each frame in the project's folder.

const PEOPLE = {"Mara": Color.CORAL, "Otis": Color.SKY_BLUE, "Hero": Color.KHAKI}


func _draw():
	draw_rect(Rect2(0, 0, 960, 540), Color("7c9c8c"))
	draw_rect(Rect2(0, 215, 960, 330), Color("5c7a5e"))
	for who in PEOPLE:
		var place = get_node(who).position
		draw_circle(place + Vector2(0, -26), 15, PEOPLE[who], true, -1, true)
		draw_rect(Rect2(place + Vector2(-16, -8), Vector2(32, 46)), PEOPLE[who])


func face():
	var picture = Image.new()
	(
		picture
		. load_svg_from_string(
			"""<svg xmlns="http://www.w3.org/2000/svg" width="224" height="224">
		<rect width="224" height="224" rx="16" fill="#35405a"/><circle cx="112" cy="112" r="76" fill="coral"/>
		<path d="M70 86l30 10M154 86l-30 10M88 150h48M86 108v8M138 108v8" stroke="#402018" stroke-width="9"/></svg>"""
		)
	)
	return ImageTexture.create_from_image(picture)


func shoot(file):
	await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_png("res://%s.png" % file)


func test_screens():
	add_character("Mara", Vector2(250, 200), {"earshot": 1.0})
	add_character("Hero", Vector2(340, 200))
	var otis = add_character("Otis", Vector2(740, 190), {"earshot": 1.0})
	add_to_screen(QuipBubbles.new())
	add_to_screen(QuipDialogueBox.new()).portraits["mara"] = face()
	add_child(QuipDebugOverlay.new())
	world.talk("talk", "mara", "hero")
	await wait(1.5)
	await shoot("line")
	await press_key(KEY_ENTER)
	await wait(4)
	otis.respond("hear")
	await wait(0.2)
	await shoot("choices")
	world.respond("hurt", "hero")
	world.respond("call", "hero")
	world.respond("style", "narrator")
	await wait(0.1)
	await shoot("bubbles")
	await press_key(KEY_F3)
	await shoot("overlay")
