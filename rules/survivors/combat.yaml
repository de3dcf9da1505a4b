# Each event starts with a plain rule that anyone can use. Every further term makes a rule more
# specific, and the most specific rule that fits is the one that speaks.

lines:
  oaths:
    - Oh, come on!
    - Not today. Not today!
    - You have got to be joking!

rules:
  # --- One zombie

  - id: zombie
    on: see_zombie
    urgency: 1
    say:
      - Zombie!
      - We've got company.
      - One of them, up ahead.
    remember: world.danger = true for 20s

  - id: zombie_far
    on: see_zombie
    when: distance > 40
    say:
      - One, way out. Hasn't seen us.
      - Keep it down. Straggler, {distance} metres.

  - id: zombie_close
    on: see_zombie
    when: close
    priority: 1 # A warning beats a joke, however many terms the joke has.
    urgency: 2
    say:
      - Right on top of us!
      - Back! Get back!
      - lines: oaths
    do: flinch
    remember: world.danger = true for 20s

  - id: brag
    on: see_zombie
    who: mara
    when: weapon == shotgun and not hurt and not bragged
    urgency: 1
    say: A zombie. Don't worry, I can handle this.
    remember:
      - bragged = true for 30s
      - world.brags += 1
      - world.danger = true for 20s
    then: {ask: anyone, on: hear_brag, after: 0.5s}

  - id: zombie_otis_knows_him
    on: see_zombie
    who: otis
    when: world.place == market
    once: true
    say: That's Gary Pell. I gave him a C. It seems unkind now.

  - id: zombie_june
    on: see_zombie
    who: june
    when: weapon == axe and not hurt
    cooldown: 1m
    urgency: 1
    say: [Dibs., "Ooh, a pedestrian."]
    remember: world.danger = true for 20s

  - id: zombie_no_ammo
    on: see_zombie
    when: [low_on_ammo, not close]
    urgency: 1
    say: Zombie, and I'm down to {ammo}. Somebody else's turn.
    remember: world.danger = true for 20s

  # --- Answers to Mara

  - id: mock
    on: hear_brag
    when: from->weapon == shotgun
    say:
      - Sure you can, {from}.
      - It's the shotgun that can handle it, {from}.
    do: roll_eyes

  - id: mock_tally
    on: hear_brag
    who: dev
    when: world.brags > 2
    say: That's {world.brags} times you've said that. I keep a log.

  - id: cheer
    on: hear_brag
    who: june
    when: saved_by == $from
    say: She can, you know. I've seen it.

  # --- Worse things

  - id: horde
    on: see_horde
    urgency: 3
    say:
      - Here they come! All of them!
      - Backs to the wall, now!
    remember: world.danger = true for 1m
    then: {ask: everyone, on: brace}

  - id: brace
    on: brace
    urgency: 3
    say: [Ready!, Got it!, On it!]
    do: take_cover

  - id: brace_dev
    on: brace
    who: dev
    urgency: 3
    say: This is not covered!
    do: take_cover

  - id: lurker
    on: see_lurker
    urgency: 2
    say: Lurker. Lights off, and nobody sneeze.
    do: {point: {distance: $distance}}
    remember: world.danger = true for 30s

  - id: lurker_first_time
    on: see_lurker
    once: true
    per: world
    bonus: 1
    urgency: 2
    say: What is that? Why is it on the ceiling?
    remember: world.danger = true for 30s

  # --- Shooting

  - id: reload
    on: reload
    cooldown: 8s
    say: [Reloading!, Cover me!, Changing!]

  - id: reload_in_peace
    on: reload
    when: calm
    # Nothing to say: nobody shouts "Reloading!" in an empty street.

  - id: reload_last
    on: reload
    when: world.danger and low_on_ammo
    say: Last one! Make it count!

  - id: kill
    on: kill
    remember: kills += 1

  - id: kill_headshot
    on: kill
    when: headshot
    chance: 40%
    say: [Lights out., And stay down.]
    remember: kills += 1

  - id: kill_headshot_dev
    on: kill
    who: dev
    when: headshot and weapon == rifle
    cooldown: 45s
    say: [Claim denied., Pre-existing condition., Written off.]
    remember: kills += 1

  - id: kill_count
    on: kill
    who: june
    when: kills in (9, 24, 49)
    say: That's {$kills + 1}! Is anybody else counting? Because I'm winning.
    remember: kills += 1

  # --- Shooting the wrong thing

  - id: friendly_fire
    on: friendly_fire
    urgency: 1
    order: in_order
    say:
      - Ow! Same side!
      - Watch it, {from}!
      - Do I look dead to you?
    remember: grudge($from) += 1 for 5m
    then: {ask: from, on: apologise}

  - id: friendly_fire_again
    on: friendly_fire
    when: grudge($from) >= 2
    urgency: 1
    say: Once more, {from}, and I stop calling it an accident.
    remember: grudge($from) += 1 for 5m
    do: {glare: {at: $from}}

  - id: apologise
    on: apologise
    say: ["Sorry, {from}!", My fault!]

  - id: apologise_mara
    on: apologise
    who: mara
    say: You were in the shipping lane.
