# A mood in three dimensions, each from -10 to 10, fed by the emotions of `occ` and slower than they are.
pack: mood
use: occ

moods:
  # It biases nothing, since the `mood` of `occ` already does.
  pleasure:
    half_life: 5m
    fed_by: {pleasant: 0.15, unpleasant: -0.15, hope: 0.08, fear: -0.2}

  # Someone who is worked up takes fright and takes offence more easily.
  arousal:
    half_life: 2m
    fed_by:
      pleasant: 0.08
      anger: 0.2
      fear: 0.2
      hate: 0.15
      relief: -0.1
      satisfaction: -0.05
      distress: -0.05
      disappointment: -0.05
      fears_confirmed: -0.1
    biases: {anger: 0.1, fear: 0.1}

  # Someone who feels in control is quicker to anger and slower to fear.
  dominance:
    half_life: 5m
    fed_by:
      pleasant: 0.05
      unpleasant: -0.12
      pride: 0.12
      gratification: 0.12
      gratitude: -0.08
      admiration: -0.08
      anger: 0.08
      hate: 0.08
      reproach: 0.12
    biases: {anger: 0.1, fear: -0.1}

facts:
  # The corner of the three that a character is in.
  temper:
    one_of: [even, exuberant, dependent, relaxed, docile, hostile, anxious, disdainful, bored]
    formula:
      - {if: pleasure in -0.5..0.5 and arousal in -0.5..0.5 and dominance in -0.5..0.5, is: even}
      - {if: pleasure >= 0 and arousal >= 0 and dominance >= 0, is: exuberant}
      - {if: pleasure >= 0 and arousal >= 0, is: dependent}
      - {if: pleasure >= 0 and dominance >= 0, is: relaxed}
      - {if: pleasure >= 0, is: docile}
      - {if: arousal >= 0 and dominance >= 0, is: hostile}
      - {if: arousal >= 0, is: anxious}
      - {if: dominance >= 0, is: disdainful}
      - bored
