# Five factors and their thirty facets, each from -2 to 2. Give a character only those that stand out:
# a facet that is left blank reads as its factor, and a factor as 0.
pack: big-five

facts:
  openness: {range: -2..2, default: 0}
  openness.fantasy: &openness {range: -2..2, formula: $openness}
  openness.aesthetics: *openness
  openness.feelings: *openness
  openness.actions: *openness
  openness.ideas: *openness
  openness.values: *openness

  conscientiousness: {range: -2..2, default: 0}
  conscientiousness.competence: &conscientiousness {range: -2..2, formula: $conscientiousness}
  conscientiousness.order: *conscientiousness
  conscientiousness.dutifulness: *conscientiousness
  conscientiousness.achievement: *conscientiousness
  conscientiousness.self_discipline: *conscientiousness
  conscientiousness.deliberation: *conscientiousness

  extraversion: {range: -2..2, default: 0}
  extraversion.warmth: &extraversion {range: -2..2, formula: $extraversion}
  extraversion.gregariousness: *extraversion
  extraversion.assertiveness: *extraversion
  extraversion.activity: *extraversion
  extraversion.excitement_seeking: *extraversion
  extraversion.positive_emotions: *extraversion

  agreeableness: {range: -2..2, default: 0}
  agreeableness.trust: &agreeableness {range: -2..2, formula: $agreeableness}
  agreeableness.straightforwardness: *agreeableness
  agreeableness.altruism: *agreeableness
  agreeableness.compliance: *agreeableness
  agreeableness.modesty: *agreeableness
  agreeableness.tender_mindedness: *agreeableness

  neuroticism: {range: -2..2, default: 0}
  neuroticism.anxiety: &neuroticism {range: -2..2, formula: $neuroticism}
  neuroticism.hostility: *neuroticism
  neuroticism.depression: *neuroticism
  neuroticism.self_consciousness: *neuroticism
  neuroticism.impulsiveness: *neuroticism
  neuroticism.vulnerability: *neuroticism

traits:
  # Everyone has it, and with all factors at 0 it changes nothing.
  temperament:
    when: true
    shifts:
      - uptake.good *= 1 + 0.15 * $extraversion.positive_emotions
      - uptake.bad *= 1 + 0.15 * $neuroticism.vulnerability
      - emotional += 0.1 * $neuroticism.impulsiveness
      - social += 0.1 * $agreeableness.compliance
