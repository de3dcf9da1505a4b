# How beliefs are revised. It comes with any fact that is `hidden`.
pack: beliefs

events: [belief.evidence, belief.contradicted]

facts:
  # Each of these takes a belief: a variable that ranges over them, or a topic and whom it is about, as in
  # `belief.source(stole, bob)`. The engine works the first seven out.
  belief.value: {args: {belief: belief}}
  belief.topic: {type: text, args: {belief: belief}}
  belief.about: {type: character, args: {belief: belief}}
  belief.age: {type: number, args: {belief: belief}}
  belief.since: {type: number, args: {belief: belief}}
  belief.name: {type: text, args: {belief: belief}}
  # What it thinks that another believes. Only a character whose `mind.depth` is 2 or more keeps track.
  belief.held_by: {args: {other: , belief: belief}}
  # The rules below keep these. A belief that was simply set is hearsay of unknown source.
  belief.how: {one_of: [did, saw, heard, guessed], args: {belief: belief}, default: heard}
  belief.source: {type: character, args: {belief: belief}, default: unknown}
  belief.support: {range: 0..1, args: {belief: belief}, default: 0.5}

  # What supported a belief counts for half as much after each `belief.half_life`, which is in seconds. What a character
  # did or saw lasts `belief.vividness` times as long.
  belief.strength:
    range: 0..1
    args: {belief: belief}
    default: 0
    formula: >-
      belief.support(?belief) * pow(0.5, belief.age(?belief) / belief.half_life(belief.topic(?belief))
      / pow($belief.vividness, belief.is_first_hand(?belief)))
  belief.vividness: {range: 1..1000000, default: 30}
  belief.half_life: {range: 1..1000000000000, args: topic, default: 86400}
  belief.is_first_hand:
    type: flag
    args: {belief: belief}
    formula: belief.how(?belief) in (did, saw)

  # How far someone's word counts on a topic. It stays below 1, which is what one's own eyes count for.
  belief.trust:
    range: 0..0.9
    args: [speaker, topic]
    formula: 0.5 + 0.04 * $attitude(?speaker)
  # How often their word has proved false. Each time halves it.
  belief.doubt: {range: 0..100, args: speaker, half_life: 7d}
  # The engine sets this when a search shows that a value is not the one. A guess goes to the value with the least.
  belief.ruled_out: {range: 0..1, args: {belief: belief, value: }, half_life: 1h}

  # These come with each piece of evidence. One with no value shows only that what is believed is wrong.
  evidence.belief: text
  evidence.topic: text
  evidence.about: character
  evidence.value: {}
  evidence.how: {one_of: [did, saw, heard, guessed]}
  evidence.source: character
  evidence.weight: number
  # Its weight. This is worked out within the event that brings it, so it can read `on`, `from` and that event's facts.
  mind.evidence:
    range: 0..1
    formula:
      - {if: evidence.how == guessed, is: 0.1}
      - {if: evidence.how != heard, is: 1}
      - {if: not has from, is: 0.5}
      - if: mind.trusts($from)
        is: belief.trust($from, $evidence.topic) * pow(0.5, belief.doubt($from))
      - 0

  # These also come with a contradiction: what had been believed, and whether the evidence has prevailed over that.
  evidence.held: {}
  evidence.held_how: {one_of: [did, saw, heard, guessed]}
  evidence.held_source: character
  evidence.held_strength: number
  evidence.prevailed: flag
  # Someone's word has proved false against what the character has seen for itself, before or since. This is who.
  evidence.exposes_teller: {type: flag, formula: evidence.teller != unknown}
  evidence.teller:
    type: character
    formula:
      - {if: evidence.how == saw and evidence.held_how == heard, is: $evidence.held_source}
      - if: evidence.how == heard and evidence.held_how in (did, saw) and not evidence.prevailed
        is: $evidence.source
      - unknown

conditions:
  evidence.is_new: evidence.value != $belief.value($evidence.belief)
  # Nobody talks a witness out of what he was seen to do.
  evidence.is_a_denial: evidence.source == $evidence.about and belief.is_first_hand($evidence.belief)
  evidence.outweighs: evidence.weight >= $belief.strength($evidence.belief) and not evidence.is_a_denial
  # The one who said it before has taken it back.
  evidence.is_a_retraction: evidence.how == heard and has from and from == $belief.source($evidence.belief)
  # Both have seen it, and the teller more lately. That is how word of a change gets round.
  evidence.is_fresher:
    - belief.is_first_hand($evidence.belief) and from->belief.is_first_hand($evidence.belief)
    - from->belief.value($evidence.belief) == $evidence.value
    - from->belief.age($evidence.belief) < $belief.age($evidence.belief)

# Of the rules in the group `belief.revision`, only the best applies. A way of your own can outrank these by `priority`.
feelings:
  - id: beliefs.comes_to_believe
    <<: &revision {on: belief.evidence, group: belief.revision}
    when:
      - has evidence.value and evidence.is_new and evidence.weight > 0
      - evidence.outweighs or evidence.is_a_retraction or evidence.is_fresher
    remember: &take
      - belief.value($evidence.belief) = $evidence.value
      - belief.age($evidence.belief) = 0
      - belief.how($evidence.belief) = $evidence.how
      - belief.source($evidence.belief) = $evidence.source
      - belief.support($evidence.belief) = $evidence.weight

  - id: beliefs.sees_for_itself
    <<: *revision
    when: not evidence.is_new and evidence.how in (did, saw)
    remember: *take

  # Hearing a thing again can make it surer, but no fresher, and the first to tell it stays its source.
  - id: beliefs.hears_again
    <<: *revision
    when: not evidence.is_new and evidence.how == heard and evidence.weight > $belief.support($evidence.belief)
    remember: belief.support($evidence.belief) = $evidence.weight

  - id: beliefs.gives_up
    <<: *revision
    when: not has evidence.value and evidence.weight >= $belief.strength($evidence.belief)
    remember: forget belief.value($evidence.belief)

  - id: beliefs.doubts_the_teller
    on: belief.contradicted
    when: evidence.exposes_teller
    remember: belief.doubt($evidence.teller) += 1
