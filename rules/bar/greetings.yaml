# The `manners` pack decides who greets whom, and how. This gives them words, and a temper.
feelings:
  - id: nice_to_be_noticed
    on: greet
    as: target
    feel: {gratitude: 2}

  - id: cut_dead
    on: unmet.greet
    appraise: {good_for_me: -3, praise: -5}

  - id: shake_fist
    on: felt.anger
    when: intensity >= 3 and cause == unmet.greet
    do: {shake_fist: {at: $toward}}

rules:
  - id: hail
    on: greet
    say: ["Evening, {to}!", "{to}! There you are."]

  - id: bob_hails
    on: greet.wave
    who: bob
    say: "{to}! Over here! I've kept a stool warm."

  - id: curt_nod
    on: greet.nod
    say: "{to}."

  - id: shake_on_it
    on: greet.handshake
    say: Good to see you, {to}.

  - id: what_did_i_do
    on: unmet.greet
    when: anger($from) >= 3
    say: Fine. Be like that, {from}.

  - id: cheers
    on: thank
    say: Cheers, {to}.

  - id: good_night
    on: farewell
    say: Mind how you go, {to}.
