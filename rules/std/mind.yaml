# What every mind has. It comes with any other pack, and with any emotion, trait, feeling or norm.
# To change a default or a formula, declare the fact again with `replace: true`.
pack: mind

facts:
  # Personality: how much the two sides of a utility count.
  emotional: {range: 0..1, default: 0.5}
  social: {range: 0..1, default: 0.5}
  # How hard pleasant and unpleasant things hit.
  uptake.good: {type: number, default: 1}
  uptake.bad: {type: number, default: 1}

  attitude: {args: other, range: -10..10, default: 0}
  friend: {type: flag, args: other, formula: attitude(?other) >= 5}
  enemy: {type: flag, args: other, formula: attitude(?other) <= -5}
  # Set it for a character or an event, and those are shut out.
  ignores: {type: flag, args: whom_or_what}

  # The engine keeps these up to date.
  repeats: {args: [event, doer], range: 0..1000000, half_life: 10m}
  speech.heard: {args: line, range: 0..1000000, half_life: 30d}
  expecting: {type: flag, args: [kind, whom]}
  chose: {type: text, args: kind}

  # The engine works things out by these.
  mind.novelty:
    type: number
    args: repeats
    formula: pow(0.5, ?repeats)
  mind.intensity:
    type: number
    args: [amount, uptake, bias, novelty, threshold]
    formula: (?amount * ?uptake + ?bias) * ?novelty - ?threshold
  mind.worth:
    type: number
    args: [emotional, social]
    formula: $emotional * ?emotional + $social * ?social

  # How far it reasons about what others know: 0 to 3.
  mind.depth: {range: 0..3, default: 1}
  # Whether it gives any weight to what someone says. The formula can read the event, and what the pack `beliefs` tells of a claim.
  mind.trusts: {type: flag, args: speaker, formula: not enemy(?speaker)}

  # For how many seconds it holds a reply while others take their turns. After that, the reply is dropped.
  mind.patience: {range: 0..1000000, default: 10}

  # How many episodes of emotion it holds at once. Past that, the faintest goes.
  mind.episodes: {range: 1..100000, default: 64}
  # How many of its latest thoughts each character keeps, for `why` to show. Nothing else reads them.
  world.journal.size: {range: 0..100000, default: 48}

  # How many events it remembers. It keeps any whose importance is above 0, and forgets the least first.
  # The formula can read the event: `on`, `from`, and its facts.
  memory.size: {range: 0..100000, default: 32}
  mind.importance:
    type: number
    args: [intensity, was_news, upset_a_plan]
    formula: ?intensity + 2 * ?was_news + 3 * ?upset_a_plan
  # Questions about the remembered events that involve all of the arguments.
  remembers: {type: number, default: 0}
  memory.feeling: {type: number, default: 0}
  memory.emotion: text
  memory.age: number
  memory.doer: character
  memory.detail: {}

  # How many matches it keeps for each step of a story pattern, and how many the world does. Past that, the oldest goes.
  patterns.size: {range: 0..1000000, default: 64}
  world.patterns.size: {range: 0..1000000, default: 4096}

  # These come with an event.
  as: {one_of: [doer, target, witness], default: target}
  to: character
  targeted: {type: flag, args: whom}
  targeted.several: flag
  spoken: flag
  speech.line: text
  # And these with an inner one.
  cause: text
  toward: character
  intensity: number
  reward: {type: number, default: 0}
  pursuit: text
  odds: number
  stakes: number

  # Switches.
  off.mind: flag
  off.feelings: flag
  off.norms: flag
  off.emotions: flag
  off.mood: flag
  off.attitudes: flag
  off.habituation: flag
  off.expectations: flag
  off.suggestions: flag
  off.tendencies: flag
  off.perception: flag
  off.beliefs: flag
  off.memory: flag
  off.goals: flag
  off.learning: flag
  off.quality: flag
  world.off.mind: flag
  world.off.feelings: flag
  world.off.norms: flag
  world.off.emotions: flag
  world.off.mood: flag
  world.off.attitudes: flag
  world.off.habituation: flag
  world.off.expectations: flag
  world.off.suggestions: flag
  world.off.tendencies: flag
  world.off.perception: flag
  world.off.beliefs: flag
  world.off.memory: flag
  world.off.goals: flag
  world.off.learning: flag
  world.off.quality: flag
