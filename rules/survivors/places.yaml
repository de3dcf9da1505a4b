rules:
  - id: arrive
    on: arrive
    say: {text: "Stay close, and check the corners.", id: arrive#995f47e9}

  - id: arrive_motel
    on: arrive
    when: world.place == motel
    say: {text: The sign says vacancies. I'll bet., id: arrive_motel#43c2745d}

  - id: arrive_market
    on: arrive
    when: world.place == market
    say: {text: "Fish market. For once, the smell is an improvement.", id: arrive_market#d9a4698c}

  - id: arrive_market_june
    on: arrive
    who: june
    when: world.place == market
    say: {text: Cut through behind the eel stall. Saves forty seconds., id: arrive_market_june#47916364}

  - id: arrive_church
    on: arrive
    who: dev
    when: world.place == church
    once: true
    steps:
      - dev: {text: "Lead roof, no sprinklers. We'd never have insured it.", id: arrive_church#f246114b}
      - otis: {text: I believe they had a different provider., id: arrive_church#ce965b9b}
      # A step with its own `when` is optional, so the exchange can do without these two.
      - id: arrive_church#c54d06e2
        who: june
        text: Can I ring the bell?
        when: calm
      - id: arrive_church#078cb3f8
        who: mara
        text: Nobody rings the bell.
        when: calm

  - id: arrive_pier
    on: arrive
    when: world.place == pier
    say: {text: There's the ferry. She's still afloat., id: arrive_pier#0721077d}

  - id: arrive_pier_mara
    on: arrive
    who: mara
    when: world.place == pier
    prefer: world.alive == 4
    say: {text: There she is. Wipe your feet., id: arrive_pier_mara#895af730}

  - id: arrive_pier_alone
    on: arrive
    when: world.place == pier and alone
    priority: 1
    say: {text: Four tickets. One passenger., id: arrive_pier_alone#b15ae5d7}

  # --- Guards are spawned by the game, as guard_1, guard_2 and so on.

  - id: guard_challenge
    on: greet
    who: guard
    once: true
    per: $from
    bonus: 1
    say: {text: "Halt! Name, {from}? Well. That saves time.", id: guard_challenge#f750117c}

  - id: guard_bored
    on: greet
    who: guard
    order: cycle
    say: [{text: Move along., id: guard_bored#d7af79f2}, {text: Keep moving., id: guard_bored#1b643125}, {text: Still moving? Good., id: guard_bored#63c55ee1}]

  - id: greet
    on: greet
    say: {text: "Hello, {from}.", id: greet#3ea92c43}

  # --- The radio. A cut scene forces the second of these, and switches off `banter`.

  - id: radio
    on: hear_radio
    say: {text: Just static., id: radio#dd200caa}

  - id: radio_last_call
    on: hear_radio
    when: world.place == church
    once: true
    per: world
    say: {text: Quiet! They're saying the ferry leaves at dawn., id: radio_last_call#4eec355e}
    duration: 4s
