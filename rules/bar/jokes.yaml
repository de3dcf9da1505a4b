# Three reactions to one joke. They share a group, so only the most specific applies.
emotions:
  amusement: {pleasant: true, opposite: boredom}
  boredom: {pleasant: false}

feelings:
  - id: amused
    on: joke
    group: joke
    feel: {amusement: 4}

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

rules:
  - id: lighthouse_joke
    on: tell_joke
    means: joke
    say: I applied to be a lighthouse keeper. They said I wasn't bright enough.

  - id: unimpressed
    on: felt.boredom
    when: boredom >= 3
    say: Lighthouses are automated, {from}.
