rules:
  - id: arrive
    on: arrive
    say: Stay close, and check the corners.

  - id: arrive_motel
    on: arrive
    when: world.place == motel
    say: The sign says vacancies. I'll bet.

  - id: arrive_market
    on: arrive
    when: world.place == market
    say: Fish market. For once, the smell is an improvement.

  - id: arrive_market_june
    on: arrive
    who: june
    when: world.place == market
    say: Cut through behind the eel stall. Saves forty seconds.

  - id: arrive_church
    on: arrive
    who: dev
    when: world.place == church
    once: true
    steps:
      - dev: Lead roof, no sprinklers. We'd never have insured it.
      - otis: I believe they had a different provider.
      # A step with its own `when` is optional, so the exchange can do without these two.
      - who: june
        text: Can I ring the bell?
        when: calm
      - who: mara
        text: Nobody rings the bell.
        when: calm

  - id: arrive_pier
    on: arrive
    when: world.place == pier
    say: There's the ferry. She's still afloat.

  - id: arrive_pier_mara
    on: arrive
    who: mara
    when: world.place == pier
    prefer: world.alive == 4
    say: There she is. Wipe your feet.

  - id: arrive_pier_alone
    on: arrive
    when: world.place == pier and alone
    priority: 1
    say: Four tickets. One passenger.

  # --- Guards are spawned by the game, as guard_1, guard_2 and so on.

  - id: guard_challenge
    on: greet
    who: guard
    once: true
    per: $from
    bonus: 1
    say: Halt! Name, {from}? Well. That saves time.

  - id: guard_bored
    on: greet
    who: guard
    order: cycle
    say: [Move along., Keep moving., Still moving? Good.]

  - id: greet
    on: greet
    say: Hello, {from}.

  # --- The radio. A cut scene forces the second of these, and switches off `banter`.

  - id: radio
    on: hear_radio
    say: Just static.

  - id: radio_last_call
    on: hear_radio
    when: world.place == church
    once: true
    per: world
    say: Quiet! They're saying the ferry leaves at dawn.
    duration: 4s
