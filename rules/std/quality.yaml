# Quality of life, after Bangsø, Søndberg-Madsen and Jensen. It comes with any `resources`.
# A change in it is felt as one of four emotions of `occ`, where sorrow is `distress`.
pack: quality
use: [occ, plans]

facts:
  # The engine works these out from a character's resources.
  quality: number
  might: number

  # How much a character likes an activity, a kind of activity or a resource.
  preference: {type: number, args: what, default: 1}
  # How far each point of an emotion draws it to an action, and the draw of any action when it feels nothing.
  appeal: {type: number, args: [action, emotion], default: 0}
  quality.calm: {type: number, default: 1}
  # How many plans for getting resources it thinks ahead.
  quality.lookahead: {range: 1..4, default: 1}

  # The chance that someone will do an action to this character.
  threat: {args: [action, doer], range: 0..1, default: 0}
  can_beat: {type: flag, args: other, formula: 'might > $?other->might'}

  # These come with the inner event `reassessed`.
  quality.change: {type: number, default: 0}
  quality.difficulty: {range: 0..1, default: 0}
  quality.is_threat: flag
  # A loss that is at least this hard to make good is mourned.
  quality.too_hard: {range: 0..1, default: 0.5}
  quality.blow: {type: number, formula: -$quality.change * (0.5 + $quality.difficulty)}

  mind.quality:
    type: number
    args: [best_activity, owned]
    formula: ?best_activity + ?owned
  mind.prospect:
    type: number
    args: [quality, inconvenience]
    formula: ?quality - ?inconvenience
  # A change is measured twice: as things are just now, and with each activity's `motivation` left out. The greater
  # is felt, so a field that is lost in the evening is missed although nobody would have ploughed it until morning.
  mind.takes_long_view:
    type: flag
    args: [present_change, lasting_change]
    formula: ?lasting_change > abs(?present_change) or ?lasting_change < -abs(?present_change)
  mind.difficulty:
    range: 0..1
    args: [loss, regained]
    formula: 1 - ?regained / ?loss
  # An option's weight in the draw.
  mind.pull:
    type: number
    args: [worth, appeal]
    formula: max(0, ?worth) * max(0, $quality.calm + ?appeal)

  # The way of choosing. It is told each option's expected worth, and how far the emotions draw the character to it.
  option.worth: {type: number, default: 0}
  option.appeal: {type: number, default: 0}
  choose.quality.score: {type: number, formula: 'mind.pull($option.worth, $option.appeal)'}
  choose.quality.chance: {type: number, formula: $option.score}

feelings:
  - id: quality.gain
    on: reassessed
    when: quality.change > 0
    feel: {joy: $quality.change}

  # What a character has spent by its own doing is no blow.
  - id: quality.hard_loss
    on: reassessed
    when: quality.change < 0 and not quality.is_threat and from != self and quality.difficulty >= $quality.too_hard
    feel: {distress: $quality.blow}
  - id: quality.mendable_loss
    on: reassessed
    when: quality.change < 0 and not quality.is_threat and from != self and quality.difficulty < $quality.too_hard
    feel: {anger: $quality.blow}

  - id: quality.weak_threat
    on: reassessed
    when: quality.change < 0 and quality.is_threat and can_beat($from)
    feel: {anger: $quality.blow}
  - id: quality.strong_threat
    on: reassessed
    when: quality.change < 0 and quality.is_threat and not can_beat($from)
    feel: {fear: $quality.blow}
    toward: from
