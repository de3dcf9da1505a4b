rules:
  - id: arrive
    on: arrive
    say: Stay close, and check the corners. {#arrive#995f47e9}

  - id: arrive_motel
    on: arrive
    when: world.place == motel
    say: The sign says vacancies. I'll bet. {#arrive_motel#43c2745d}

  - id: arrive_market
    on: arrive
    when: world.place == market
    say: Fish market. For once, the smell is an improvement. {#arrive_market#d9a4698c}

  - id: arrive_market_june
    on: arrive
    who: june
    when: world.place == market
    say: Cut through behind the eel stall. Saves forty seconds. {#arrive_market_june#47916364}

  - id: arrive_church
    on: arrive
    who: dev
    when: world.place == church
    once: true
    steps:
      - dev: Lead roof, no sprinklers. We'd never have insured it. {#arrive_church#f246114b}
      - otis: I believe they had a different provider. {#arrive_church#ce965b9b}
      # A step with its own `when` is optional, so the exchange can do without these two.
      - who: june
        text: Can I ring the bell? {#arrive_church#c54d06e2}
        when: calm
      - who: mara
        text: Nobody rings the bell. {#arrive_church#078cb3f8}
        when: calm

  - id: arrive_pier
    on: arrive
    when: world.place == pier
    say: There's the ferry. She's still afloat. {#arrive_pier#0721077d}

  - id: arrive_pier_mara
    on: arrive
    who: mara
    when: world.place == pier
    prefer: world.alive == 4
    say: There she is. Wipe your feet. {#arrive_pier_mara#895af730}

  - id: arrive_pier_alone
    on: arrive
    when: world.place == pier and alone
    priority: 1
    say: Four tickets. One passenger. {#arrive_pier_alone#b15ae5d7}

  # --- Guards are spawned by the game, as guard_1, guard_2 and so on.

  - id: guard_challenge
    on: greet
    who: guard
    once: true
    per: $from
    bonus: 1
    say: Halt! Name, {from}? Well. That saves time. {#guard_challenge#f750117c}

  - id: guard_bored
    on: greet
    who: guard
    order: cycle
    say:
      - Move along. {#guard_bored#d7af79f2}
      - Keep moving. {#guard_bored#1b643125}
      - Still moving? Good. {#guard_bored#63c55ee1}

  - id: greet
    on: greet
    say: Hello, {from}. {#greet#3ea92c43}

  # --- The radio. A cut scene forces the second of these, and switches off `banter`.

  - id: radio
    on: hear_radio
    say: Just static. {#radio#dd200caa}

  - id: radio_last_call
    on: hear_radio
    when: world.place == church
    once: true
    per: world
    say: Quiet! They're saying the ferry leaves at dawn. {#radio_last_call#4eec355e}
    duration: 4s
