- name: The player asks a question, then picks a route
  steps:
    - raise talk who=mara from=player
    - expect: {choices: [ask_about_sewers, take_streets, take_sewers]}
    - choose What's down in the sewers?
    - wait 8s
    - expect: {who: player}
    - expect: {rule: describe_sewers}
    - expect: {rule: pick_a_route, choices: [take_streets, take_sewers]}
    - choose take_sewers
    - wait 1s
    - expect: {say: The sewers.}
    - expect: {say: The sewers it is., facts: world.route=sewers}

- name: Mara picks the streets if the player dithers
  steps:
    - raise talk who=mara from=player
    - wait 15s
    - expect: {facts: world.route=streets, choices: []}

- name: Letting Mara pick earns her trust
  steps:
    - set mara->saved_by=player
    - raise talk who=mara from=player
    - choose let_mara_pick
    - wait 5s
    - raise talk who=mara from=player
    - expect: {rule: talk_mara_trusts, facts: world.route=sewers}

- name: A cut scene silences the squad and forces a line
  steps:
    - tag banter off
    - mute june on
    - raise idle who=mara
    - expect: {reason: no_match}
    - raise see_zombie who=june distance=3
    - expect: {reason: muted}
    - force radio_last_call who=june
    - expect: {say: Quiet! They're saying the ferry leaves at dawn.}
    - tag banter on
    - raise idle who=mara
    - expect: {rule: idle}
