# Liking, trust and romance that settle. Each is harder to move near its ends, and drifts back to what was set.
# The game raises `betray` and `rescue`, or a line `means` them. Those move the resting points, and so they last.
pack: relationships
use: [occ, beliefs]

events: [betray, rescue]

facts:
  attitude: {replace: true, args: other, range: -10..10, drifts: 1d}
  trust: {args: other, range: -10..10, drifts: 7d}
  romance: {args: other, range: 0..10, drifts: 3d}
  trusts: {type: flag, args: other, formula: trust(?other) >= 5}
  distrusts: {type: flag, args: other, formula: trust(?other) <= -5}
  in_love_with: {type: flag, args: other, formula: romance(?other) >= 7}

  # This comes with a betrayal or a rescue. At 1, it is one that would be talked of for a year.
  gravity: {range: 0..3, default: 1}

  # Someone's word counts for more if they are trusted, as it does if they are liked.
  belief.trust:
    replace: true
    range: 0..0.9
    args: [speaker, topic]
    formula: 0.5 + 0.04 * ($trust(?speaker) + $attitude(?speaker))

# Emotions move liking by themselves. These rules move the other two.
feelings:
  - id: relationships.trusts_a_helper
    on: felt.gratitude
    when: has toward and toward != self
    remember: trust($toward) += 0.1 * $intensity
  - id: relationships.distrusts_a_wrongdoer
    on: [felt.anger, felt.reproach]
    when: has toward and toward != self
    remember: trust($toward) -= 0.2 * $intensity
  - id: relationships.falls_further
    on: felt.love
    when: romance($toward) > 0
    remember: romance($toward) += 0.2 * $intensity
  - id: relationships.goes_off_them
    on: [felt.anger, felt.hate]
    when: romance($toward) > 0
    remember: romance($toward) -= 0.1 * $intensity

  - id: relationships.betrayed
    on: betray
    as: target
    when: has from and from != self
    habituates: false
    appraise: {good_for_me: -6 * $gravity, praise: -8 * $gravity}
    remember:
      - attitude.rest($from) -= 3 * $gravity
      - trust.rest($from) -= 6 * $gravity
  - id: relationships.betrayed_by_a_love
    on: betray
    as: target
    when: romance.rest($from) > 0
    remember: romance.rest($from) *= pow(0.5, $gravity)
  - id: relationships.sees_a_betrayal
    on: betray
    as: witness
    when: has from
    appraise: {praise: -4 * $gravity}
    remember: trust.rest($from) -= 2 * $gravity
  - id: relationships.rescued
    on: rescue
    as: target
    when: has from and from != self
    habituates: false
    appraise: {good_for_me: 6 * $gravity, praise: 8 * $gravity}
    remember:
      - attitude.rest($from) += 3 * $gravity
      - trust.rest($from) += 4 * $gravity
  - id: relationships.catches_a_liar
    on: belief.contradicted
    when: evidence.exposes_teller
    remember: trust.rest($evidence.teller) -= 2
