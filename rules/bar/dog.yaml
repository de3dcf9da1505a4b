# Greta's dog bit somebody once. Fear never quite fades, and any bark brings it back.
feelings:
  - id: bitten
    on: bite
    as: target
    feel: {fear: 8}
    trauma: 25%
    remember: wary_of($from) = true

  - id: remembers_the_teeth
    on: bark
    recall: {bite: 75%}

  # Two ways of coping. The more specific one wins.
  - id: back_away
    on: felt.fear
    when: intensity >= 5
    group: coping
    do: {back_away: {from: $toward}}

  - id: call_a_friend
    on: felt.fear
    any: ?helper
    when: intensity >= 5 and friend(?helper)
    group: coping
    suggest:
      call_for_help: {to: ?helper, feel: {relief: 1}}

traits:
  wary_of:
    toward: from
    feelings:
      - id: keeps_an_eye_on_it
        on: encounter
        as: target
        feel: {fear: 2}
    norms:
      # This adds to the options that `manners` offers.
      - id: keeps_quiet
        on: encounter
        as: target
        suggest:
          greet.nothing: {feel: {relief: 2}}

rules:
  - id: help_me
    on: call_for_help
    say: "{to}! Get that animal away from me!"
