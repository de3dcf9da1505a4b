# People pass on news, lie for a motive, and say who told them.
# The game says when two have a moment to talk (`chat`), when one asks another what it knows of `gossip.about` (`ask_about`),
# and when one asks who says so (`ask_source`). They answer with `gossip.tell`, `gossip.know_nothing` and `gossip.name_source`.
pack: gossip
use: [occ, beliefs]

events: [chat, ask_about, ask_source]

facts:
  # How much a topic is worth talking about, and for a flag, how badly it reflects on the one that it is true of.
  gossip.interest: {type: number, args: topic, default: 1}
  gossip.scandal: {type: number, args: topic, default: 0}
  # News is worth half as much after this many seconds. Below the threshold, it is not brought up.
  gossip.half_life: {range: 1..1000000000000, default: 21600}
  gossip.threshold: {type: number, default: 0.25}
  # News of a friend or an enemy matters more than news of a stranger.
  gossip.worth:
    type: number
    args: {news: belief}
    formula: >-
      (gossip.interest(belief.topic(?news)) + gossip.scandal(belief.topic(?news))) * (1 + gossip.closeness(?news))
      * pow(0.5, belief.age(?news) / $gossip.half_life)
  gossip.closeness:
    type: number
    args: {news: belief}
    default: 0
    formula: abs(attitude(belief.about(?news))) / 10

  # It lies where its motive is stronger than its honesty: above 0 to protect someone, and below 0 to harm them.
  gossip.honesty: {range: 0..1, default: 0.65}
  gossip.motive:
    range: -1..1
    args: other
    default: 0
    formula: [{if: '?other == self', is: 1}, $attitude(?other) / 10]
  gossip.hushes_up:
    type: flag
    args: {news: belief}
    formula:
      - belief.value(?news) == true and gossip.scandal(belief.topic(?news)) > 0
        and gossip.motive(belief.about(?news)) > $gossip.honesty

  # What another has said or been told in its hearing, and so whether it thinks that they know.
  gossip.aired: {args: {news: belief, other: }}
  gossip.is_known_to:
    type: flag
    args: {news: belief, other: }
    formula: >-
      belief.about(?news) == ?other or belief.source(?news) == ?other
      or gossip.aired(?news, ?other) == $belief.value(?news) or belief.held_by(?other, ?news) == $belief.value(?news)
  # Both choose what to say at once. Where both would bring up one thing, that is left to the one who began the chat.
  gossip.is_preempted:
    type: flag
    args: {news: belief}
    formula: >-
      from != self and from->gossip.worth(?news) >= $from->gossip.threshold and not from->gossip.is_known_to(?news, self)
      and from->belief.how(?news) != guessed and not from->gossip.hushes_up(?news)
  # Whom it named, or would name, for the last thing that it told someone.
  gossip.last_source: {type: character, args: listener}
  gossip.listener: {type: character, formula: [{if: from == self, is: $to}, $from]}

  # These come with `gossip.tell`, for lines to show. The source is the teller itself if it claims to have seen it.
  gossip.news: text
  gossip.topic: text
  gossip.about: character
  gossip.value: {}
  gossip.source: character
  gossip.is_lie: flag

# One thing is told at a time, so the rules that tell are one group.
norms:
  - id: gossip.passes_on_news
    <<: &chatting {on: chat, as: [doer, target], group: gossip.tell}
    any: {news: belief}
    when:
      - has to and has from
      - gossip.worth(?news) >= $gossip.threshold
      - not gossip.is_known_to(?news, $gossip.listener) and not gossip.is_preempted(?news)
      - belief.how(?news) != guessed and not gossip.hushes_up(?news)
    prefer: &the_best [gossip.worth(?news) >= 0.5, gossip.worth(?news) >= 1, gossip.worth(?news) >= 2, gossip.worth(?news) >= 4]
    suggest: &tell
      gossip.tell:
        attitude: 0.2
        facts:
          spoken: true
          belief.value(?news): $belief.value(?news)
          gossip.news: ?news
          gossip.topic: $belief.topic(?news)
          gossip.about: $belief.about(?news)
          gossip.value: $belief.value(?news)
          gossip.source: $belief.source(?news)

  # With no true news to tell, it may make some up about someone whom it hates.
  - id: gossip.slanders
    <<: *chatting
    priority: -1
    any: {topic: topic, victim: }
    when:
      - has to and has from and gossip.scandal(?topic) > 0
      - gossip.motive(?victim) < -$gossip.honesty and ?victim != $gossip.listener
      - belief.value(?topic, ?victim) != true
      - gossip.aired(belief.name(?topic, ?victim), $gossip.listener) != true
    suggest:
      gossip.tell:
        attitude: 0.2
        facts:
          spoken: true
          belief.value(?topic, ?victim): true
          gossip.news: $belief.name(?topic, ?victim)
          gossip.topic: ?topic
          gossip.about: ?victim
          gossip.value: true
          gossip.source: $who
          gossip.is_lie: true

  # Asked outright, it tells even what is stale.
  - id: gossip.answers
    <<: &asked {on: ask_about, as: target, group: gossip.tell}
    any: {news: belief}
    when: belief.about(?news) == $gossip.about and belief.how(?news) != guessed
    prefer: *the_best
    suggest: *tell

  - id: gossip.covers_up
    <<: *asked
    priority: 1
    any: {news: belief}
    when: belief.about(?news) == $gossip.about and gossip.hushes_up(?news)
    suggest:
      gossip.tell:
        facts:
          spoken: true
          belief.value(?news): false
          gossip.news: ?news
          gossip.topic: $belief.topic(?news)
          gossip.about: $gossip.about
          gossip.value: false
          gossip.source: $who
          gossip.is_lie: true

  # What is true of itself, a character knows outright, so that is not among its beliefs.
  - id: gossip.denies
    <<: *asked
    priority: 1
    any: {topic: topic}
    when: gossip.about == self and gossip.hushes_up(?topic, $gossip.about)
    suggest:
      gossip.tell:
        facts:
          spoken: true
          belief.value(?topic, $gossip.about): false
          gossip.news: $belief.name(?topic, $gossip.about)
          gossip.topic: ?topic
          gossip.about: $gossip.about
          gossip.value: false
          gossip.source: $who
          gossip.is_lie: true

  - id: gossip.has_nothing_to_tell
    <<: *asked
    priority: -1
    suggest:
      gossip.know_nothing: {facts: {gossip.about: $gossip.about}}

  - id: gossip.names_its_source
    on: ask_source
    as: target
    when: has gossip.last_source($from)
    suggest:
      gossip.name_source: {facts: {gossip.source: $gossip.last_source($from)}}

feelings:
  - id: gossip.has_told
    on: gossip.tell
    as: doer
    when: has to and has gossip.value and has gossip.source
    remember:
      - gossip.aired($gossip.news, $to) = $gossip.value for 7d
      - gossip.last_source($to) = $gossip.source for 7d

  - id: gossip.has_heard
    on: gossip.tell
    as: [target, witness]
    when: has to and has from and has gossip.value
    remember:
      - gossip.aired($gossip.news, $from) = $gossip.value for 7d
      - gossip.aired($gossip.news, $to) = $gossip.value for 7d

  # To be told what one's own eyes disprove is an injury, and it is felt as anger at the teller.
  - id: gossip.resents_a_lie
    on: belief.contradicted
    when: evidence.exposes_teller
    appraise: {from: $evidence.teller, good_for_me: -3, praise: -6}
