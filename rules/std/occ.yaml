# The 22 emotions of Ortony, Clore and Collins, with the numbers of the FAtiMA Toolkit.
# Your rules say what an event means, as in `appraise: {good_for_me: -4, praise: -6}`. These say what is felt.
pack: occ

facts:
  # Where no rule says, it is what the event's facts are worth to the character's roles and interests.
  good_for_me: {type: number, default: 0, formula: $reward}
  # How good it is for `other`.
  good_for_other: {type: number, default: 0}
  other: {type: character, formula: $to}
  # How well done it is. It is the doing of `from`.
  praise: {type: number, default: 0}
  # How likeable `object` is.
  liking: {type: number, default: 0}
  object: {type: character, formula: $from}
  # How likely `goal` has become, from 0 to 1, and how much it matters.
  goal: text
  likelihood: {range: 0..1}
  significance: {type: number, formula: $significance_of($goal)}
  # What hope and fear are about.
  prospect: {type: character, formula: [{if: has goal, is: $goal}, $from]}
  # What a character remembers about each goal.
  likelihood_of: {args: goal, range: 0..1, default: 0.5}
  significance_of: {type: number, args: goal, default: 5}

  # Of what is suggested, the option with the greatest urge is taken. A good mood makes what is kind to `from` more
  # attractive, and a bad mood or anger at them what is unkind, the more so in an emotional character.
  mind.urge:
    type: number
    args: [option, worth, emotional, social]
    formula:
      - if: has from
        is: ?worth + $emotional * ?social * (0.05 * $mood - 0.2 * $anger($from))
      - '?worth'

emotions:
  joy: {pleasant: true, opposite: distress}
  distress: {pleasant: false}
  pride: {pleasant: true, opposite: shame}
  shame: {pleasant: false}
  admiration: {pleasant: true, opposite: reproach, toward: from, attitude: 0.1}
  reproach: {pleasant: false, toward: from, attitude: -0.1}
  gratification: {pleasant: true, opposite: remorse}
  remorse: {pleasant: false}
  gratitude: {pleasant: true, opposite: anger, toward: from, attitude: 0.2}
  anger: {pleasant: false, toward: from, attitude: -0.2}
  happy_for: {pleasant: true, opposite: resentment, toward: $other}
  resentment: {pleasant: false, toward: $other, attitude: -0.05}
  gloating: {pleasant: true, opposite: pity, toward: $other}
  pity: {pleasant: false, toward: $other}
  love: {pleasant: true, opposite: hate, toward: $object, attitude: 0.2}
  hate: {pleasant: false, toward: $object, attitude: -0.2}
  hope: {pleasant: true, opposite: fear, toward: $prospect}
  fear: {pleasant: false, toward: $prospect}
  satisfaction: {pleasant: true, opposite: fears_confirmed, toward: $goal}
  fears_confirmed: {pleasant: false, toward: $goal}
  relief: {pleasant: true, opposite: disappointment, toward: $goal}
  disappointment: {pleasant: false, toward: $goal}

moods:
  mood:
    half_life: 60s
    fed_by: {pleasant: 0.3, unpleasant: -0.3, hope: 0, fear: 0}
    biases: {pleasant: 0.3, unpleasant: -0.3}

feelings:
  # What befalls me. A compound emotion, further down, takes the place of these and of the next four.
  - id: occ.joy
    <<: &appraised {on: appraised, as: target}
    when: good_for_me > 0 and good_for_other == 0 and praise <= 0
    feel: {joy: $good_for_me}
  - id: occ.distress
    <<: *appraised
    when: good_for_me < 0 and good_for_other == 0 and praise >= 0
    feel: {distress: -$good_for_me}

  # What somebody did.
  - id: occ.pride
    <<: *appraised
    when: praise > 0 and good_for_me <= 0 and from == self
    feel: {pride: $praise}
  - id: occ.shame
    <<: *appraised
    when: praise < 0 and good_for_me >= 0 and from == self
    feel: {shame: -$praise}
  - id: occ.admiration
    <<: *appraised
    when: praise > 0 and good_for_me <= 0 and from != self
    feel: {admiration: $praise}
  - id: occ.reproach
    <<: *appraised
    when: praise < 0 and good_for_me >= 0 and from != self
    feel: {reproach: -$praise}

  # What somebody did, and what it does to me.
  - id: occ.gratification
    <<: *appraised
    when: good_for_me > 0 and praise > 0 and from == self
    feel: {gratification: abs($good_for_me + $praise) / 2}
  - id: occ.remorse
    <<: *appraised
    when: good_for_me < 0 and praise < 0 and from == self
    feel: {remorse: abs($good_for_me + $praise) / 2}
  - id: occ.gratitude
    <<: *appraised
    when: good_for_me > 0 and praise > 0 and from != self
    feel: {gratitude: abs($good_for_me + $praise) / 2}
  - id: occ.anger
    <<: *appraised
    when: good_for_me < 0 and praise < 0 and from != self
    feel: {anger: abs($good_for_me + $praise) / 2}

  # What befalls somebody else.
  - id: occ.happy_for
    <<: *appraised
    when: good_for_me > 0 and good_for_other > 0
    feel: {happy_for: (abs($good_for_me) + abs($good_for_other)) / 2}
  - id: occ.gloating
    <<: *appraised
    when: good_for_me > 0 and good_for_other < 0
    feel: {gloating: (abs($good_for_me) + abs($good_for_other)) / 2}
  - id: occ.resentment
    <<: *appraised
    when: good_for_me < 0 and good_for_other > 0
    feel: {resentment: (abs($good_for_me) + abs($good_for_other)) / 2}
  - id: occ.pity
    <<: *appraised
    when: good_for_me < 0 and good_for_other < 0
    feel: {pity: (abs($good_for_me) + abs($good_for_other)) / 2}

  # What something is like.
  - id: occ.love
    <<: *appraised
    when: liking > 0
    feel: {love: 0.7 * $liking}
  - id: occ.hate
    <<: *appraised
    when: liking < 0
    feel: {hate: -0.7 * $liking}

  # What may come. Fresh news of a goal is never old hat, however it arrives.
  - id: occ.hope
    <<: &prospect {on: appraised, as: target, habituates: false}
    when: likelihood > $likelihood_of($goal) and likelihood < 1
    feel: {hope: $likelihood * $significance}
  - id: occ.fear
    <<: *prospect
    when: likelihood < $likelihood_of($goal) and likelihood > 0
    feel: {fear: (1 - $likelihood) * $significance}
  - id: occ.satisfaction
    <<: *prospect
    when: likelihood >= 1 and likelihood_of($goal) > 0.5 and likelihood_of($goal) < 1
    feel: {satisfaction: $significance}
  - id: occ.relief
    <<: *prospect
    when: likelihood >= 1 and likelihood_of($goal) <= 0.5
    feel: {relief: $significance}
  - id: occ.disappointment
    <<: *prospect
    when: likelihood <= 0 and likelihood_of($goal) >= 0.5
    feel: {disappointment: $significance}
  - id: occ.fears_confirmed
    <<: *prospect
    when: likelihood <= 0 and likelihood_of($goal) < 0.5 and likelihood_of($goal) > 0
    feel: {fears_confirmed: $significance}
  - id: occ.keep_track
    <<: *prospect
    when: has goal and has likelihood
    remember: likelihood_of($goal) = $likelihood
  - id: occ.outcome
    <<: *prospect
    when: has goal and (likelihood <= 0 or likelihood >= 1)
    remember: [forget hope($goal), forget fear($goal)]

  # A goal of the character's own is a prospect like any other.
  - id: occ.fresh_start
    on: progress.begun
    remember: forget likelihood_of($pursuit)
  - id: occ.progress
    on: [progress.made, progress.done, progress.failed]
    appraise: {goal: $pursuit, likelihood: $odds, significance: $stakes * $significance_of($pursuit) / 2}
