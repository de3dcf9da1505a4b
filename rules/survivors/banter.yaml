# Every link of a chat needs `calm`, so the chat ends by itself when a zombie arrives. Each asks
# `anyone`, so it works with whoever is still alive.

script: |
  fn days_of_food(mouths) {
    (11.0 / mouths).floor()
  }

rules:
  - id: idle
    on: idle
    when: calm
    tags: banter
    say:
      - text: Quiet, isn't it? {#idle#10848c00}
        position: first
      - My feet have stopped reporting in. {#idle#a0f74574}
      - text: I miss traffic. {#idle#1c020332}
        weight: 2
      - text: I've run out of things to say. {#idle#bf06cf22}
        position: last

  - id: idle_on_edge
    on: idle
    when: world.danger

  - id: idle_rain
    on: idle
    when: calm and world.raining
    tags: banter
    cooldown: 5m
    per: world
    say: Lovely. The end of the world, and it's damp. {#idle_rain#c832a865}

  - id: idle_hum
    on: idle
    who: june
    when: calm and mood > 90
    tags: banter
    do: hum

  - id: idle_rations
    on: idle
    who: dev
    when: calm and not alone and played(first_meal)
    tags: banter
    once: true
    say: "At this rate we have food for {= days_of_food(get(\"world.alive\"))} days. I rounded down. {#idle_rations#bc068e5b}"

  - id: first_meal
    on: idle
    who: [dev, june]
    when: calm and not alone
    tags: banter
    once: true
    per: world
    say: First thing you'll eat when we're out of this. Go. {#first_meal#153882a6}
    then: {ask: anyone, on: name_a_meal, after: 0.5s}

  - id: meal_mara
    on: name_a_meal
    who: mara
    when: calm
    say: Anything that didn't come out of a tin. {#meal_mara#e1844b84}
    then: {ask: from, on: judge_the_meal}

  - id: meal_otis
    on: name_a_meal
    who: otis
    when: calm
    say: Toast. With my own honey, on my own step. {#meal_otis#c6d53d23}
    then: {ask: from, on: judge_the_meal}

  - id: meal_anyone
    on: name_a_meal
    when: calm
    say: Chips. A bathtub of chips. {#meal_anyone#46445679}
    then: {ask: from, on: judge_the_meal}

  - id: judge_the_meal
    on: judge_the_meal
    when: calm
    say: Dream big, {from}. {#judge_the_meal#f14c35f2}

  - id: bee_story
    on: idle
    who: otis
    when: calm and not alone
    tags: banter
    once: true
    commit: at_end # It only counts as told if he gets to the end.
    resume:
      text: Now, where was I? The bees. {#bee_story#5c898124}
      when: not dying
    steps:
      - Did you know that a hive can tell when one of its own is sick? {#bee_story#b671bb80}
      - The sick one leaves. Nobody makes her. She just walks out, so the rest will be safe. {#bee_story#752e27ae}
      - text: I used to think that was the saddest thing in nature. {#bee_story#677ae620}
        pause: 1s
      - Now I think it's rather good manners. {#bee_story#90dcada4}

  # --- The player talks to Mara.

  - id: pick_a_route
    on: talk
    who: mara
    when: world.route == undecided
    say: Two ways to the pier. Streets or sewers? {#pick_a_route#ec25596a}
    timeout: 8s
    choices:
      - id: ask_about_sewers
        text: What's down in the sewers?
        once: true
        then: {on: describe_sewers}
      - id: take_streets
        text: The streets.
        default: true
        remember: world.route = streets
        then: {on: route_chosen}
      - id: take_sewers
        text: The sewers.
        remember: world.route = sewers
        then: {on: route_chosen}
      - id: let_mara_pick
        text: You're the captain.
        when: saved_by == $from
        script: |
          set("world.route", if get("world.raining") { "streets" } else { "sewers" });
          set("trust($from)", get("trust($from)") + random(1, 3));
        then: {on: route_chosen}

  - id: describe_sewers
    on: describe_sewers
    say: Fewer zombies. More of everything else. {#describe_sewers#17b2b147}
    then: {on: talk, facts: {from: $from}}

  - id: route_chosen
    on: route_chosen
    say: The {world.route} it is. {#route_chosen#f43dad12}

  - id: talk_mara_trusts
    on: talk
    who: mara
    when:
      - world.route != undecided
      - script: get("trust($from)") > get("grudge($from)")
    say: There's a job on my boat for you, after. The pay is terrible. {#talk_mara_trusts#aea2c2bc}

  - id: talk
    on: talk
    say: Walk and talk, {from}. {#talk#373c854f}
