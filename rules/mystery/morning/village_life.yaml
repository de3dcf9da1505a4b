# What people do when nobody is questioning them. Each grows restless now and then, and takes up one pastime.
facts:
  is_settled: {type: flag, on_expiry: grow_restless}
  is_holding_forth: flag
  world.is_noisy: flag
  bitten: {type: character, note: whom the gander is after}

conditions:
  is_with_inspector: place == $inspector->place
  # Where the inspector is, people wait for a gap in the talk.
  can_make_a_noise: (not has world.engaged and not world.is_noisy) or place != $inspector->place
  is_low: mood < -0.4
  is_cheerful: mood > 0.4

events: [open_the_case]

feelings:
  - id: settles_down
    on: [open_the_case, grow_restless]
    who: [suspect, landlord, gander]
    when: not has world.verdict
    script: set("is_settled", true, random(14, 30));

  - id: stirs_when_the_inspector_comes
    on: turn_up
    as: witness
    when: not has world.verdict
    script: set("is_settled", true, random(6, 14));

  - {id: fills_the_silence, on: speak, as: doer, when: is_with_inspector, remember: world.is_noisy = true for 6s}

  - id: has_a_chat
    <<: &pastime {on: grow_restless, group: pastime}
    who: suspect
    any: {other: suspect}
    when: can_make_a_noise and place == $?other->place
    priority: 1
    chance: 55%
    script: 'raise("chat", #{to: get("?other")})'
  - id: thinks_of_an_errand
    <<: *pastime
    who: [suspect, gander]
    when: can_make_a_noise
    priority: 0.5
    chance: 40%
    then: {on: run_errand}
  - id: passes_the_time
    <<: *pastime
    when: can_make_a_noise and is_with_inspector
    then: {on: idle}

  # The gander is the one thing that can break into an interview. The talk resumes afterwards.
  - id: goes_for_someone
    <<: *pastime
    who: gander
    any: {other: suspect}
    when: is_with_inspector and place == $?other->place
    prefer: '?other->is_holding_forth or world.engaged == ?other'
    priority: 1
    cooldown: 6m
    then:
      on: attack
      facts:
        bitten: ?other

  # The pack `manners` has them greet, and take offence if that is not returned.
  - id: comes_upon_a_neighbour
    on: arrive_on_foot
    as: doer
    who: suspect
    any: {other: suspect}
    when: world.has_begun and can_make_a_noise and place == $?other->place
    script: 'raise("encounter", #{to: get("?other")})'

  - id: marvels_at_the_news
    on: gossip.tell
    as: target
    who: suspect
    when: is_with_inspector
    then: {on: marvel}

rules:
  - who: gander
    rules:
      - id: gander.attacks
        on: attack
        say: HONK!
        then: {ask: $bitten, on: be_pecked, at: 0.6s}
      - id: gander.idles
        on: idle
        say: [Honk., "Honk?", Hsssss.]
      - id: gander.follows_the_inspector
        on: run_errand
        when: has inspector->place and not is_with_inspector
        chance: 40%
        bonus: 1
        remember: wants.walk($inspector->place) = true
      - id: gander.goes_home
        on: run_errand
        remember: wants.walk(pond) = true
