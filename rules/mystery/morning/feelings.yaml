# How people take what the inspector does, and the stories that they bring up afterwards.
facts:
  has_hailed: flag
  world.was_hailed_lately: flag

events: [turn_up, address, snub]

feelings:
  - {id: is_accused, on: accuse, as: target, appraise: {good_for_me: -4, praise: -6}, attitude: -3}
  - {id: sees_a_pal_accused, on: accuse, as: witness, when: to == $pal, feel: {reproach: 4}, attitude: -2}
  - {id: hears_a_pal_slandered, on: insinuate, when: victim == $pal or victim == self, feel: {reproach: 4}, attitude: -1}
  - {id: is_snubbed, on: snub, as: target, appraise: {good_for_me: -3, praise: -3}, attitude: -1.5}
  - {id: gets_a_keepsake_back, on: return_keepsake, as: target, appraise: {good_for_me: 6, praise: 5}, attitude: 3}
  - {id: gets_an_apology, on: apologise, as: target, feel: {joy: 3}, attitude: 3, remember: forget anger(inspector)}

  - id: is_left_waiting
    on: unmet.address
    script: 'raise("snub", #{from: "inspector", to: get("who")})'

  - id: thinks_of_hailing_the_inspector
    on: turn_up
    as: witness
    who: suspect
    when: not case.has_met and world.engaged != self and not has_hailed and not world.was_hailed_lately
    remember: [has_hailed = true, world.was_hailed_lately = true for 90s]
    then: {on: hail, at: 3s}

norms:
  # Someone who calls out to the inspector expects to be spoken to.
  - id: awaits_the_inspector
    on: beckon
    as: doer
    expect:
      address: {of: inspector, timeout: 90s, feel: {joy: 2}}

patterns:
  slur:
    args: accused
    events:
      - {on: accuse, from: inspector, to: accused}
      - {unless: apologise, from: inspector, to: accused}
  cold_shoulder:
    args: snubbed
    events:
      - {on: snub, from: inspector, to: snubbed}
      - {unless: apologise, from: inspector, to: snubbed}
  good_turn:
    args: owner
    events:
      - {on: return_keepsake, from: inspector, to: owner}
  whispering:
    args: victim
    events:
      - {on: insinuate, from: inspector, facts: {victim: victim}}
      - {on: warn, to: victim}

# A confession can be met in either of these ways. The scenes in `scenes/secrets.yarn` call them.
rules:
  - {id: is_treated_kindly, feel: {gratitude: 4}, attitude: 1.5}
  - {id: is_treated_harshly, feel: {shame: 4}, attitude: -1}
