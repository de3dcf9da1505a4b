# Each event starts with a plain rule that anyone can use. Every further term makes a rule more
# specific, and the most specific rule that fits is the one that speaks.

lines:
  oaths:
    - {text: "Oh, come on!", id: "lines:oaths#f35e10fa"}
    - {text: Not today. Not today!, id: "lines:oaths#64752e62"}
    - {text: You have got to be joking!, id: "lines:oaths#8ab6680b"}

rules:
  # --- One zombie

  - id: zombie
    on: see_zombie
    urgency: 1
    say:
      - {text: Zombie!, id: zombie#d4aede91}
      - {text: We've got company., id: zombie#f5313e71}
      - {text: "One of them, up ahead.", id: zombie#71bcb4c9}
    remember: world.danger = true for 20s

  - id: zombie_far
    on: see_zombie
    when: distance > 40
    say:
      - {text: "One, way out. Hasn't seen us.", id: zombie_far#1ebff171}
      - {text: "Keep it down. Straggler, {distance} metres.", id: zombie_far#e7e139f3}

  - id: zombie_close
    on: see_zombie
    when: close
    priority: 1 # A warning beats a joke, however many terms the joke has.
    urgency: 2
    say:
      - {text: Right on top of us!, id: zombie_close#44b614dd}
      - {text: Back! Get back!, id: zombie_close#fc8586f2}
      - lines: oaths
    do: flinch
    remember: world.danger = true for 20s

  - id: brag
    on: see_zombie
    who: mara
    when: weapon == shotgun and not hurt and not bragged
    urgency: 1
    say: {text: "A zombie. Don't worry, I can handle this.", id: brag#9738d9c8}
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
    say: {text: That's Gary Pell. I gave him a C. It seems unkind now., id: zombie_otis_knows_him#8dd9359b}

  - id: zombie_june
    on: see_zombie
    who: june
    when: weapon == axe and not hurt
    cooldown: 1m
    urgency: 1
    say: [{text: Dibs., id: zombie_june#4264ecc1}, {text: "Ooh, a pedestrian.", id: zombie_june#4766e140}]
    remember: world.danger = true for 20s

  - id: zombie_no_ammo
    on: see_zombie
    when: [low_on_ammo, not close]
    urgency: 1
    say: {text: "Zombie, and I'm down to {ammo}. Somebody else's turn.", id: zombie_no_ammo#3fd16b85}
    remember: world.danger = true for 20s

  # --- Answers to Mara

  - id: mock
    on: hear_brag
    when: from->weapon == shotgun
    say:
      - {text: "Sure you can, {from}.", id: mock#c01ac694}
      - {text: "It's the shotgun that can handle it, {from}.", id: mock#65d015fe}
    do: roll_eyes

  - id: mock_tally
    on: hear_brag
    who: dev
    when: world.brags > 2
    say: {text: "That's {world.brags} times you've said that. I keep a log.", id: mock_tally#12d99d9c}

  - id: cheer
    on: hear_brag
    who: june
    when: saved_by == $from
    say: {text: "She can, you know. I've seen it.", id: cheer#18c4e9d2}

  # --- Worse things

  - id: horde
    on: see_horde
    urgency: 3
    say:
      - {text: Here they come! All of them!, id: horde#8f29941c}
      - {text: "Backs to the wall, now!", id: horde#c74046f9}
    remember: world.danger = true for 1m
    then: {ask: everyone, on: brace}

  - id: brace
    on: brace
    urgency: 3
    say: [{text: Ready!, id: brace#8591baa9}, {text: Got it!, id: brace#519c5b87}, {text: On it!, id: brace#687e7378}]
    do: take_cover

  - id: brace_dev
    on: brace
    who: dev
    urgency: 3
    say: {text: This is not covered!, id: brace_dev#947a0c6d}
    do: take_cover

  - id: lurker
    on: see_lurker
    urgency: 2
    say: {text: "Lurker. Lights off, and nobody sneeze.", id: lurker#83d54531}
    do: {point: {distance: $distance}}
    remember: world.danger = true for 30s

  - id: lurker_first_time
    on: see_lurker
    once: true
    per: world
    bonus: 1
    urgency: 2
    say: {text: What is that? Why is it on the ceiling?, id: lurker_first_time#424313f8}
    remember: world.danger = true for 30s

  # --- Shooting

  - id: reload
    on: reload
    cooldown: 8s
    say: [{text: Reloading!, id: reload#5001bd03}, {text: Cover me!, id: reload#d30c07d1}, {text: Changing!, id: reload#40b5d8b2}]

  - id: reload_in_peace
    on: reload
    when: calm
    # Nothing to say: nobody shouts "Reloading!" in an empty street.

  - id: reload_last
    on: reload
    when: world.danger and low_on_ammo
    say: {text: Last one! Make it count!, id: reload_last#cc4142c3}

  - id: kill
    on: kill
    remember: kills += 1

  - id: kill_headshot
    on: kill
    when: headshot
    chance: 40%
    say: [{text: Lights out., id: kill_headshot#48925de9}, {text: And stay down., id: kill_headshot#a7a6f779}]
    remember: kills += 1

  - id: kill_headshot_dev
    on: kill
    who: dev
    when: headshot and weapon == rifle
    cooldown: 45s
    say: [{text: Claim denied., id: kill_headshot_dev#99ec2a66}, {text: Pre-existing condition., id: kill_headshot_dev#4d9098a1}, {text: Written off., id: kill_headshot_dev#8d549da4}]
    remember: kills += 1

  - id: kill_count
    on: kill
    who: june
    when: kills in (9, 24, 49)
    say: {text: "That's {$kills + 1}! Is anybody else counting? Because I'm winning.", id: kill_count#fdccce3c}
    remember: kills += 1

  # --- Shooting the wrong thing

  - id: friendly_fire
    on: friendly_fire
    urgency: 1
    order: in_order
    say:
      - {text: Ow! Same side!, id: friendly_fire#f92b7fb9}
      - {text: "Watch it, {from}!", id: friendly_fire#87e518f5}
      - {text: Do I look dead to you?, id: friendly_fire#f6e61405}
    remember: grudge($from) += 1 for 5m
    then: {ask: from, on: apologise}

  - id: friendly_fire_again
    on: friendly_fire
    when: grudge($from) >= 2
    urgency: 1
    say: {text: "Once more, {from}, and I stop calling it an accident.", id: friendly_fire_again#a68a25e7}
    remember: grudge($from) += 1 for 5m
    do: {glare: {at: $from}}

  - id: apologise
    on: apologise
    say: [{text: "Sorry, {from}!", id: apologise#25314de3}, {text: My fault!, id: apologise#d7fced2c}]

  - id: apologise_mara
    on: apologise
    who: mara
    say: {text: You were in the shipping lane., id: apologise_mara#cd4c207e}
