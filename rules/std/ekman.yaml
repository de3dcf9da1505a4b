# Ekman's six expressions, from the emotions of `occ`.
# Read `face` and `face.strength` when you draw a character, or blend the six, each from 0 to 1.
pack: ekman
use: [occ, beliefs]

facts:
  face.happiness:
    range: 0..1
    formula: ($joy + $pride + $gratification + $gratitude + $happy_for + $gloating + $love + $satisfaction + ($admiration + $hope + $relief) / 2) / 10
  face.sadness:
    range: 0..1
    formula: ($distress + $shame + $remorse + $pity + $disappointment + $fears_confirmed / 2) / 10
  face.anger:
    range: 0..1
    formula: ($anger + $resentment / 2) / 10
  face.fear:
    range: 0..1
    formula: ($fear + $fears_confirmed / 2) / 10
  face.disgust:
    range: 0..1
    formula: ($hate + $reproach + $resentment / 2) / 10
  face.surprise:
    range: 0..1
    formula: $startled / 10
  # OCC has no surprise. It is the shock of an outcome that went against the odds, and it passes quickly.
  startled: {range: 0..10, half_life: 1s}

  face.strength:
    range: 0..1
    formula: max($face.happiness, $face.sadness, $face.anger, $face.fear, $face.disgust, $face.surprise)
  face:
    one_of: [neutral, surprise, anger, fear, disgust, sadness, happiness]
    formula:
      - {if: face.strength < 0.1, is: neutral}
      - {if: face.surprise == $face.strength, is: surprise}
      - {if: face.anger == $face.strength, is: anger}
      - {if: face.fear == $face.strength, is: fear}
      - {if: face.disgust == $face.strength, is: disgust}
      - {if: face.sadness == $face.strength, is: sadness}
      - happiness

feelings:
  - id: ekman.startle
    on: [felt.relief, felt.disappointment]
    remember: startled += $intensity
    do: {express: {face: surprise, strength: $intensity / 10}}
    group: ekman
    bonus: 1

  - id: ekman.astonish
    on: belief.contradicted
    when: evidence.prevailed and evidence.held_strength > 0.2
    remember: startled += 10 * $evidence.held_strength
    do: {express: {face: surprise, strength: $evidence.held_strength}}

  # For a game that would rather be told. Replace it with `when: false` if you read `face` instead.
  - id: ekman.express
    on: felt
    when: intensity >= 1
    do: {express: {face: $face, strength: $face.strength}}
    group: ekman
