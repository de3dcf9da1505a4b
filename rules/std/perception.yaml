# Sight cones and distance zones, from where characters stand and which way they face.
# With no positions set, everyone in earshot perceives everything.
pack: perception

facts:
  # In metres, on the ground plane. `facing` is in degrees, from the x axis toward the y axis.
  position.x: {type: number, set_by: game}
  position.y: {type: number, set_by: game}
  facing: {type: number, default: 0, set_by: game}

  # The full width of each cone, in degrees.
  senses.central: {type: number, default: 60}
  senses.peripheral: {type: number, default: 180}
  senses.blind_spot: {type: number, default: 90}
  senses.sight_range: {type: number, default: 30}

  distance_to:
    type: number
    args: other
    formula: sqrt(pow(?other->position.x - $position.x, 2) + pow(?other->position.y - $position.y, 2))
  # How far to turn to face them, from -180 to 180.
  turn_to:
    type: number
    args: other
    formula: (bearing(?other->position.x - $position.x, ?other->position.y - $position.y) - $facing % 360 + 900) % 360 - 180
  angle_to:
    type: number
    args: other
    formula: abs(turn_to(?other))

  # Hall's four distances.
  zone:
    one_of: [intimate, personal, social, public, far]
    args: other
    formula:
      - {if: distance_to(?other) <= 0.45, is: intimate}
      - {if: distance_to(?other) <= 1.2, is: personal}
      - {if: distance_to(?other) <= 3.6, is: social}
      - {if: distance_to(?other) <= 7.6, is: public}
      - {if: distance_to(?other) > 7.6, is: far}

  # Someone who is not seen is still sensed all round in the two inner zones, and outside the blind spot in the outer two.
  sight:
    one_of: [central, peripheral, sensed, none]
    args: other
    formula:
      - {if: distance_to(?other) > $senses.sight_range, is: none}
      - {if: angle_to(?other) <= $senses.central / 2, is: central}
      - {if: angle_to(?other) <= $senses.peripheral / 2, is: peripheral}
      - if: zone(?other) in ("intimate", "personal")
        is: sensed
      - if: zone(?other) in ("social", "public") and angle_to(?other) < 180 - $senses.blind_spot / 2
        is: sensed
      - {if: distance_to(?other) >= 0, is: none}

  # Asked of each bystander, when the game gives an event no list of witnesses. Words are heard, not seen.
  mind.perceives:
    type: flag
    formula: spoken or not has position.x or sight($from) != "none"
