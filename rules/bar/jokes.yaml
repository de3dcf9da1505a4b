# Three reactions to one joke. They share a group, so only the most specific applies.
emotions:
  amusement: {pleasant: true, opposite: boredom}
  boredom: {pleasant: false}

feelings:
  - id: amused
    on: joke
    group: joke
    feel: {amusement: 4}

  - id: heard_it
    on: joke
    as: witness
    when: speech.heard($speech.line) >= 1.5
    cooldown: 20s
    per: earshot
    then: {on: groan}

  - id: laugh
    on: felt.amusement
    when: intensity >= 3
    do: laugh

traits:
  humourless:
    feelings:
      - id: bored
        on: joke
        group: joke
        feel: {boredom: 4}

      - id: humours_a_friend
        on: joke
        group: joke
        when: friend($from)
        feel: {boredom: 2}
        do: fake_laugh

facts:
  world.last_joke: {one_of: [lighthouse, another]}

# A joke that is `fresh` counts for half as much each time that someone hears it, and Bob gets through them all before he repeats one.
rules:
  - id: groans
    on: groan
    fresh: true
    say: ["We've had that one, {from}.", It was better the first time. Marginally., My grandfather was barred for that joke., I could do the ending for you.]

  - id: lighthouse_joke
    on: tell_joke
    bonus: 1
    fresh: true
    means: joke
    remember: world.last_joke = lighthouse
    say: I applied to be a lighthouse keeper. They said I wasn't bright enough.

  - id: another_joke
    on: tell_joke
    fresh: true
    means: joke
    remember: world.last_joke = another
    say:
      - My doctor told me to watch my drinking, so I've taken the stool by the mirror.
      - I sold my boat to a man who couldn't swim. He's very careful with it.
      - The ferry's so slow that I've been asked to renew my ticket in mid-channel.
      - I caught a fish this big. It was on the slab at the time.
      - My wife says I never finish anything. Well, I said to her.
      - They've put a weather vane on the church. It's the first thing up there to change its mind.
      - I tried to drown my sorrows, but they've been having lessons.
      - The harbour master asked for my papers. I said I'd only got the one, and I hadn't done the crossword.

  - on: felt.boredom
    when: boredom >= 3
    cooldown: 20s
    per: earshot
    rules:
      - id: unimpressed
        when: world.last_joke == lighthouse
        say: Lighthouses are automated, {from}.
      - id: not_amused
        fresh: true
        say: [That isn't how it happened., "Is that the end, {from}?", I don't see that it's a laughing matter., I shall think about that.]
