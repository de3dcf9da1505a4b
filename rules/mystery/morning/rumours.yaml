# Talk. The pack `gossip` spreads it between villagers. Here they pass it to the inspector, who can start some too.
facts:
  gossip.interest: {replace: true, type: number, args: topic, formula: [{if: '?topic == was_at', is: 0}, 1]}
  gossip.scandal: {replace: true, type: number, args: topic, formula: [{if: '?topic == took_goose', is: 2}, 0]}

  subject: {one_of: [grievance, carried, anything], note: what the inspector has asked about}
  victim: {type: character, note: whom a rumour is about}
  world.whispered_about: character
  can_be_asked_for_a_source: flag
  has_told_something: flag
  is_out_of_news: flag
  has_warned_pal: flag

  # Nobody tells on a pal, except to an inspector who has done them a good turn.
  will_tell_inspector:
    type: flag
    args: {news: belief}
    formula: >-
      belief.topic(?news) != was_at and not gossip.is_known_to(?news, inspector) and not gossip.hushes_up(?news)
      and inspector->belief.value(?news) != $belief.value(?news)
      and (belief.about(?news) != $pal or likes_inspector)

rules:
  - id: speaks_of_the_neighbours
    steps:
      - if: resents_inspector
        steps: [call: {on: clam_up}, return: true]
      - remember: [forget has_told_something, forget can_be_asked_for_a_source]
      - {call: admits_the_prowler, when: had_a_prowler and likes_inspector and not inspector->believed.had_a_prowler(self)}
      - {ask: self, on: testify, facts: {subject: anything}}
      - {ask: self, on: testify, facts: {subject: anything}}
      - if: not has_told_something
        steps: [call: {on: have_no_news}, remember: is_out_of_news = true]

  - id: admits_the_prowler
    means: {admit: {had_a_prowler: true}}
    remember: has_told_something = true
    steps: [call: {on: speak_of_prowler}]

  - id: testifies
    on: testify
    allow: cannot-tell # `check` cannot reason about a variable that stands for a belief.
    any: {news: belief}
    when: will_tell_inspector(?news) and (subject == anything or belief.topic(?news) == $subject)
    prefer: belief.topic(?news) in (had_a_prowler, took_goose)
    remember: [has_told_something = true, can_be_asked_for_a_source = true]
    means:
      gossip.tell:
        belief.value(?news): $belief.value(?news)
        gossip.news: ?news
        gossip.value: $belief.value(?news)
        gossip.source: $belief.source(?news)
    steps:
      - ask: self
        on: gossip.tell
        facts: {gossip.topic: $belief.topic(?news), gossip.about: $belief.about(?news), gossip.value: $belief.value(?news)}

  - id: starts_a_rumour
    steps:
      - choices:
          - text: Between ourselves, I think it was Mrs Bunce.
            when: who != bunce
            means: {insinuate: {victim: bunce, bunce->took_goose: true}}
            remember: world.whispered_about = bunce
          - text: Between ourselves, I think it was Gideon.
            when: who != gideon
            means: {insinuate: {victim: gideon, gideon->took_goose: true}}
            remember: world.whispered_about = gideon
          - text: Between ourselves, I think it was Mr Quill.
            when: who != quill
            means: {insinuate: {victim: quill, quill->took_goose: true}}
            remember: world.whispered_about = quill
          - text: Between ourselves, I think it was Miss Finch.
            when: who != finch
            means: {insinuate: {victim: finch, finch->took_goose: true}}
            remember: world.whispered_about = finch
          - text: Between ourselves, I think it was Major Pomfret.
            when: who != pomfret
            means: {insinuate: {victim: pomfret, pomfret->took_goose: true}}
            remember: world.whispered_about = pomfret
          - text: Between ourselves, I think it was Jem.
            when: who != jem
            means: {insinuate: {victim: jem, jem->took_goose: true}}
            remember: world.whispered_about = jem
      - call: {on: take_a_hint}
      - {ask: tansy, on: explain_rumours}

# A rumour ends up with the pal of whoever it is about, and the pal brings it home.
actions:
  warn:
    args: {to: suspect}
    needs: place == $?to->place and world.engaged != ?to and world.engaged != self
    duration: 4s

feelings:
  - id: sets_off_to_warn_a_pal
    on: grow_restless
    group: pastime
    priority: 2
    # It waits until the inspector knows of the rumour, or the dash that follows would make no sense to the player.
    when:
      - believed.took_goose($pal) and not has_warned_pal
      - inspector->believed.took_goose($pal) or world.whispering.progress($pal) >= 1
    remember: wants.warn($pal) = true

  - {id: has_warned, on: warn, as: doer, remember: has_warned_pal = true}
  - {id: is_stung_by_the_talk, on: warn, as: target, feel: {fear: 5}, then: {on: hear_the_talk}}

  # The thief cannot help checking on the goose. Anyone else goes to have it out with a neighbour.
  - id: bolts_to_the_goose
    <<: &bolting {on: warn, as: target, group: bolting}
    when: took_goose and not world.has_goose
    priority: 1
    remember: [wants.walk($hiding_place) = true, case.bolted_to = $hiding_place]
  - id: bolts_to_a_neighbour
    <<: *bolting
    any: {neighbour: suspect}
    when: pal != ?neighbour and place != $?neighbour->home
    remember: [wants.walk($?neighbour->home) = true, case.bolted_to = $?neighbour->home]
