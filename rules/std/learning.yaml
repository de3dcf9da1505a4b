# Learning by somatic markers. It comes with any goal that has `choose: learning`.
pack: learning

facts:
  # How far one reward moves a marker, and how far it moves the baseline that the next is compared with.
  learning.step: {range: 0..100, default: 0.5}
  learning.adapts: {range: 0..1, default: 0.1}
  # How many standard deviations from the mean make a plan desirable, and undesirable.
  learning.above: {range: 0..100, default: 0.5}
  learning.below: {range: 0..100, default: 0.5}
  # A marker has to stand at least this far from the mean. Nearer than that it is luck, and no ground for a habit.
  learning.margin: {range: 0..100, default: 0.02}
  # How hard a marker is drawn back to 0 each time that it is moved, so that a run of luck is not kept for life.
  learning.forgets: {range: 0..1, default: 0.5}
  # The chance of not trying the desirable plans first, and within that, of trying the undesirable ones first.
  learning.explores: {range: 0..1, default: 0.2}
  learning.defies: {range: 0..1, formula: $learning.explores / 4}
  # The rewards of a soft goal that is a whole range from its ideal, and of one that is met.
  learning.worst: {type: number, default: -1}
  learning.best: {type: number, default: 1}

  # The engine keeps these up to date.
  marker: {type: number, args: [goal, plan, context], default: 0}
  learning.baseline: {type: number, default: 0}

  # The way of choosing. It is told each option's marker.
  option.marker: {type: number, default: 0}
  choose.learning.learns: {type: flag, default: true}
  choose.learning.score: {type: number, formula: $option.marker}
  choose.learning.group:
    one_of: [desirable, neutral, undesirable]
    formula:
      - {if: learning.side > 0, is: desirable}
      - {if: learning.side < 0, is: undesirable}
      - neutral
  learning.side: {type: number, formula: 'mind.marking($option.score, $options.mean, $options.deviation)'}
  # A group's options share its chance equally.
  choose.learning.chance:
    type: number
    formula: learning.chance_of($option.group) / options.in_group($option.group)
  # The desirable come first, unless it explores. The turn of a group that is empty passes to the next.
  learning.chance_of:
    type: number
    args: group
    formula:
      - if: '?group == desirable'
        is: 1 - $learning.explores + learning.lacks(neutral) * ($learning.browses + learning.lacks(undesirable) * $learning.rebels)
      - if: '?group == neutral'
        is: $learning.browses + learning.lacks(desirable) * (1 - $learning.explores) + learning.lacks(undesirable) * $learning.rebels
      - $learning.rebels + learning.lacks(desirable) * learning.lacks(neutral) * (1 - $learning.rebels)
  learning.lacks: {type: flag, args: group, formula: options.in_group(?group) == 0}
  # The two parts of exploring: trying the undesirable first, and trying the neutral first.
  learning.rebels: {type: number, formula: 'min($learning.defies, $learning.explores)'}
  learning.browses: {type: number, formula: $learning.explores - $learning.rebels}

  # Above 0 a plan is desirable, and below 0 undesirable.
  mind.marking:
    type: number
    args: [marker, mean, deviation]
    formula:
      - {if: '?marker > ?mean + max(?deviation * $learning.above, $learning.margin) + 0.000000001', is: 1}
      - {if: '?marker < ?mean - max(?deviation * $learning.below, $learning.margin) - 0.000000001', is: -1}
      - 0
  mind.contentment:
    type: number
    args: [distance, range]
    formula: $learning.best - ($learning.best - $learning.worst) * ?distance / ?range
  mind.reward:
    type: number
    args: [weighted_sum, weights]
    formula: ?weighted_sum / ?weights
  mind.reinforce:
    type: number
    args: [marker, share, reward, baseline]
    formula: ?marker + $learning.step * ?share * (?reward - ?baseline - $learning.forgets * ?marker)
  mind.baseline:
    type: number
    args: [baseline, reward]
    formula: ?baseline + $learning.adapts * (?reward - ?baseline)

  # Happiness falls by this share of itself each second.
  happiness.decay: {range: 0..100, default: 0.1}
  happiness.left: {type: number, args: seconds, formula: 'pow(2.718281828459045, -$happiness.decay * ?seconds)'}
  # The level for a soft goal of being happy. It counts in the reward that is about to be felt.
  happiness.foreseen:
    range: -10..10
    formula:
      - {if: reward > 0, is: $happiness - $unhappiness + $reward * $uptake.good}
      - $happiness - $unhappiness + $reward * $uptake.bad

emotions:
  happiness: {pleasant: true, opposite: unhappiness, fade: happiness.left}
  unhappiness: {pleasant: false, fade: happiness.left}

feelings:
  - id: learning.happiness
    on: rewarded
    feel: {happiness: $reward}
