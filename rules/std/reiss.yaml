# Reiss's sixteen desires, as needs. Give a character a strength for those that it has, such as `desire.eating: 1`,
# and give your actions effects such as `need.eating += 40`. At a strength of 1, a need drains by 10 an hour.
pack: reiss

facts:
  desire.acceptance: &strength {range: 0..10, default: 0}
  desire.curiosity: *strength
  desire.eating: *strength
  desire.family: *strength
  desire.honor: *strength
  desire.idealism: *strength
  desire.independence: *strength
  desire.order: *strength
  desire.activity: *strength
  desire.power: *strength
  desire.romance: *strength
  desire.saving: *strength
  desire.social_contact: *strength
  desire.status: *strength
  desire.tranquility: *strength
  desire.vengeance: *strength

  need.acceptance: {range: 0..100, drains: 10 * $desire.acceptance}
  need.curiosity: {range: 0..100, drains: 10 * $desire.curiosity}
  need.eating: {range: 0..100, drains: 10 * $desire.eating}
  need.family: {range: 0..100, drains: 10 * $desire.family}
  need.honor: {range: 0..100, drains: 10 * $desire.honor}
  need.idealism: {range: 0..100, drains: 10 * $desire.idealism}
  need.independence: {range: 0..100, drains: 10 * $desire.independence}
  need.order: {range: 0..100, drains: 10 * $desire.order}
  need.activity: {range: 0..100, drains: 10 * $desire.activity}
  need.power: {range: 0..100, drains: 10 * $desire.power}
  need.romance: {range: 0..100, drains: 10 * $desire.romance}
  need.saving: {range: 0..100, drains: 10 * $desire.saving}
  need.social_contact: {range: 0..100, drains: 10 * $desire.social_contact}
  need.status: {range: 0..100, drains: 10 * $desire.status}
  need.tranquility: {range: 0..100, drains: 10 * $desire.tranquility}
  need.vengeance: {range: 0..100, drains: 10 * $desire.vengeance}

  # Below this, a need is pursued. The one that is furthest below comes first.
  need.threshold: {range: 0..100, default: 50}

goals:
  satisfy.acceptance: {level: need.acceptance, threshold: $need.threshold, when: desire.acceptance > 0}
  satisfy.curiosity: {level: need.curiosity, threshold: $need.threshold, when: desire.curiosity > 0}
  satisfy.eating: {level: need.eating, threshold: $need.threshold, when: desire.eating > 0}
  satisfy.family: {level: need.family, threshold: $need.threshold, when: desire.family > 0}
  satisfy.honor: {level: need.honor, threshold: $need.threshold, when: desire.honor > 0}
  satisfy.idealism: {level: need.idealism, threshold: $need.threshold, when: desire.idealism > 0}
  satisfy.independence: {level: need.independence, threshold: $need.threshold, when: desire.independence > 0}
  satisfy.order: {level: need.order, threshold: $need.threshold, when: desire.order > 0}
  satisfy.activity: {level: need.activity, threshold: $need.threshold, when: desire.activity > 0}
  satisfy.power: {level: need.power, threshold: $need.threshold, when: desire.power > 0}
  satisfy.romance: {level: need.romance, threshold: $need.threshold, when: desire.romance > 0}
  satisfy.saving: {level: need.saving, threshold: $need.threshold, when: desire.saving > 0}
  satisfy.social_contact: {level: need.social_contact, threshold: $need.threshold, when: desire.social_contact > 0}
  satisfy.status: {level: need.status, threshold: $need.threshold, when: desire.status > 0}
  satisfy.tranquility: {level: need.tranquility, threshold: $need.threshold, when: desire.tranquility > 0}
  satisfy.vengeance: {level: need.vengeance, threshold: $need.threshold, when: desire.vengeance > 0}
