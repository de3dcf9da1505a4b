# Mr Crale, who owns everything, and has been robbed.
rules:
  - who: crale
    rules:
      # Meeting the inspector, and bringing up what has passed between them.
      - id: crale.meets
        on: hello
        when: not case.has_met
        priority: 2
        steps:
          - At last. I am Mr Crale. I pay rates, Inspector, so I should like you to think of yourself as staff.
          - I want my goose, and I want somebody sorry.
      - id: crale.hello
        on: hello
        say:
          - Well? Have you got it?
          - You are wearing out my gravel, Inspector.
          - Is this visit costing me anything?
      - id: crale.goodbye
        on: goodbye
        say:
          - Go by the grass. No, by the path. Go lightly.
          - Find it, Inspector. There may be a reward. I may say thank you.

      # Ten o'clock.
      - id: crale.claims_inn
        on: give_alibi
        when: story == inn
        say: I was at the inn, watching the darts. It saves lighting a fire.
      - id: crale.claims_church
        on: give_alibi
        when: story == church
        say: I was at the church, listening to the choir. They have candles there, already lit.
      - id: crale.saw_bunce
        on: saw.bunce
        say: The Bunce woman was there. Eighteen pounds a year.
      - id: crale.saw_gideon
        on: saw.gideon
        say: The smith was there. Twelve pounds, and the soot.
      - id: crale.saw_quill
        on: saw.quill
        say: The vicar was there. Nine pounds ten, always early.
      - id: crale.saw_finch
        on: saw.finch
        say: Miss Finch was there. Seven pounds, in exact change.
      - id: crale.saw_pomfret
        on: saw.pomfret
        say: The Major was there. Fifteen pounds, and a quarter behind.
      - id: crale.saw_jem
        on: saw.jem
        say: That Jem was there. Thirty shillings, which smell of ferret.
      - id: crale.saw_nobody_else
        on: saw_nobody_else
        say: No other tenant. I always know what a room is worth.

      # Grudges and tools.
      - id: crale.denies_enemies
        on: deny_enemies
        say: Wish me ill? I am a father to this village. Why, only yesterday I went round calling on people.
      - id: crale.forgets_the_rest
        on: forget_the_rest
        say: I paid four calls in all, but one cannot remember every kindness.
      - id: crale.knows_no_more
        on: know_no_more_of_tools
        say: I know nothing further. I do not look at tools. It encourages repairs.

      # Gossip. The same lines serve for the inspector and for the neighbours.
      - id: crale.tells_of_rent
        on: gossip.tell
        when: gossip.topic == grievance and gossip.value == rent
        say:
          - I doubled the rent for {gossip.about}. It shows that one has confidence in a person.
          - "{gossip.about} is to pay twice the rent, and was so moved as to be unable to speak."
      - id: crale.tells_of_notice
        on: gossip.tell
        when: gossip.topic == grievance and gossip.value == notice
        say:
          - I gave {gossip.about} notice to quit. Travel broadens the mind.
          - I told {gossip.about} to be out in a month. A whole month, Inspector. I am too soft.
      - id: crale.tells_of_insult
        on: gossip.tell
        when: gossip.topic == grievance and gossip.value == insult
        say:
          - I gave {gossip.about} a list of personal failings. I made no charge.
          - I was frank with {gossip.about}, for twenty minutes. People so seldom get the chance to improve.
      - id: crale.tells_of_tool
        on: gossip.tell
        when: gossip.topic == carried
        say: I saw {gossip.about} go off with {gossip.value} at eight. I hoped that it meant improvements.

      # About the village.
      - id: crale.idles
        on: idle
        fresh: true
        say:
          - Somebody is breathing my air.
          - Eleven years, and never a cross word. That is what I call a bird.
          - Those sparrows are not paying anything.
          - I shall put up the rent of whoever did it. And of the others, for not stopping them.
          - It had such an understanding beak.
