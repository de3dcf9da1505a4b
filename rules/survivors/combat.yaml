# Each event starts with a plain rule that anyone can use. Every further term makes a rule more
# specific, and the most specific rule that fits is the one that speaks.

lines:
  oaths:
    - Oh, come on! {#lines:oaths#f35e10fa}
    - Not today. Not today! {#lines:oaths#64752e62}
    - You have got to be joking! {#lines:oaths#8ab6680b}

rules:
  # --- One zombie

  - id: zombie
    on: see_zombie
    urgency: 1
    say:
      - Zombie! {#zombie#d4aede91}
      - We've got company. {#zombie#f5313e71}
      - One of them, up ahead. {#zombie#71bcb4c9}
    remember: world.danger = true for 20s

  - id: zombie_far
    on: see_zombie
    when: distance > 40
    say:
      - One, way out. Hasn't seen us. {#zombie_far#1ebff171}
      - Keep it down. Straggler, {distance} metres. {#zombie_far#e7e139f3}

  - id: zombie_close
    on: see_zombie
    when: close
    priority: 1 # A warning beats a joke, however many terms the joke has.
    urgency: 2
    say:
      - Right on top of us! {#zombie_close#44b614dd}
      - Back! Get back! {#zombie_close#fc8586f2}
      - lines: oaths
    do: flinch
    remember: world.danger = true for 20s

  - id: brag
    on: see_zombie
    who: mara
    when: weapon == shotgun and not hurt and not bragged
    urgency: 1
    say: A zombie. Don't worry, I can handle this. {#brag#9738d9c8}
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
    say: That's Gary Pell. I gave him a C. It seems unkind now. {#zombie_otis_knows_him#8dd9359b}

  - id: zombie_june
    on: see_zombie
    who: june
    when: weapon == axe and not hurt
    cooldown: 1m
    urgency: 1
    say:
      - Dibs. {#zombie_june#4264ecc1}
      - Ooh, a pedestrian. {#zombie_june#4766e140}
    remember: world.danger = true for 20s

  - id: zombie_no_ammo
    on: see_zombie
    when: [low_on_ammo, not close]
    urgency: 1
    say: Zombie, and I'm down to {ammo}. Somebody else's turn. {#zombie_no_ammo#3fd16b85}
    remember: world.danger = true for 20s

  # --- Answers to Mara

  - id: mock
    on: hear_brag
    when: from->weapon == shotgun
    say:
      - Sure you can, {from}. {#mock#c01ac694}
      - It's the shotgun that can handle it, {from}. {#mock#65d015fe}
    do: roll_eyes

  - id: mock_tally
    on: hear_brag
    who: dev
    when: world.brags > 2
    say: That's {world.brags} times you've said that. I keep a log. {#mock_tally#12d99d9c}

  - id: cheer
    on: hear_brag
    who: june
    when: saved_by == $from
    say: She can, you know. I've seen it. {#cheer#18c4e9d2}

  # --- Worse things

  - id: horde
    on: see_horde
    urgency: 3
    say:
      - Here they come! All of them! {#horde#8f29941c}
      - Backs to the wall, now! {#horde#c74046f9}
    remember: world.danger = true for 1m
    then: {ask: everyone, on: brace}

  - id: brace
    on: brace
    urgency: 3
    say:
      - Ready! {#brace#8591baa9}
      - Got it! {#brace#519c5b87}
      - On it! {#brace#687e7378}
    do: take_cover

  - id: brace_dev
    on: brace
    who: dev
    urgency: 3
    say: This is not covered! {#brace_dev#947a0c6d}
    do: take_cover

  - id: lurker
    on: see_lurker
    urgency: 2
    say: Lurker. Lights off, and nobody sneeze. {#lurker#83d54531}
    do: {point: {distance: $distance}}
    remember: world.danger = true for 30s

  - id: lurker_first_time
    on: see_lurker
    once: true
    per: world
    bonus: 1
    urgency: 2
    say: What is that? Why is it on the ceiling? {#lurker_first_time#424313f8}
    remember: world.danger = true for 30s

  # --- Shooting

  - id: reload
    on: reload
    cooldown: 8s
    say:
      - Reloading! {#reload#5001bd03}
      - Cover me! {#reload#d30c07d1}
      - Changing! {#reload#40b5d8b2}

  - id: reload_in_peace
    on: reload
    when: calm
    # Nothing to say: nobody shouts "Reloading!" in an empty street.

  - id: reload_last
    on: reload
    when: world.danger and low_on_ammo
    say: Last one! Make it count! {#reload_last#cc4142c3}

  - id: kill
    on: kill
    remember: kills += 1

  - id: kill_headshot
    on: kill
    when: headshot
    chance: 40%
    say:
      - Lights out. {#kill_headshot#48925de9}
      - And stay down. {#kill_headshot#a7a6f779}
    remember: kills += 1

  - id: kill_headshot_dev
    on: kill
    who: dev
    when: headshot and weapon == rifle
    cooldown: 45s
    say:
      - Claim denied. {#kill_headshot_dev#99ec2a66}
      - Pre-existing condition. {#kill_headshot_dev#4d9098a1}
      - Written off. {#kill_headshot_dev#8d549da4}
    remember: kills += 1

  - id: kill_count
    on: kill
    who: june
    when: kills in (9, 24, 49)
    say: That's {$kills + 1}! Is anybody else counting? Because I'm winning. {#kill_count#fdccce3c}
    remember: kills += 1

  # --- Shooting the wrong thing

  - id: friendly_fire
    on: friendly_fire
    urgency: 1
    order: in_order
    say:
      - Ow! Same side! {#friendly_fire#f92b7fb9}
      - Watch it, {from}! {#friendly_fire#87e518f5}
      - Do I look dead to you? {#friendly_fire#f6e61405}
    remember: grudge($from) += 1 for 5m
    then: {ask: from, on: apologise}

  - id: friendly_fire_again
    on: friendly_fire
    when: grudge($from) >= 2
    urgency: 1
    say: Once more, {from}, and I stop calling it an accident. {#friendly_fire_again#a68a25e7}
    remember: grudge($from) += 1 for 5m
    do: {glare: {at: $from}}

  - id: apologise
    on: apologise
    say:
      - Sorry, {from}! {#apologise#25314de3}
      - My fault! {#apologise#d7fced2c}

  - id: apologise_mara
    on: apologise
    who: mara
    say: You were in the shipping lane. {#apologise_mara#cd4c207e}
