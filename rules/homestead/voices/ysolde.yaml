# Ysolde was a sergeant, and has not been told that it is over.
rules:
  - who: ysolde
    rules:
      - cooldown: 20h
        rules:
          - id: ysolde.patrols
            on: patrol
            say:
              - Walking the bounds. If I'm not back in two hours, I've met someone who wants to chat.
              - The parish pays six a round. The parish has not been invaded since.
              - Nothing to report. I shall go and confirm it.
          - {id: ysolde.digs, on: farm, say: [It was meant for leeks. It does keep turning into a trench., Digging in.]}
          - id: ysolde.cleans
            on: home.clean
            say: [Kit inspection. That includes the cat., This floor is a disgrace to the regiment.]
          - id: ysolde.plays
            on: home.play_with_children
            say:
              - Fall in. Tallest on the left, stickiest on the right.
              - Today I am the dragon. The dragon has a bad knee and will be attacked from the front.
              - Hide-and-seek. Last time your use of cover was pitiful.
          - id: ysolde.sits
            on: home.sit_with_spouse
            say: ["At ease, dear. I'll take the chair that faces the door.", Report your day. Leave out the hens.]
          - id: ysolde.drinks
            on: leisure.pub
            say: [I'm going to gather intelligence. A pint of it., Absent friends. It's a long list; I may be late.]
          - id: ysolde.plays_chess
            on: leisure.chess
            say: [The only war I know where the bishops turn up., I always feel for the pawns.]
          - {id: ysolde.sleeps, on: sleep, say: [Lights out., The goose has first watch.]}

      - id: ysolde.walks_it_off
        on: walk_alone
        cooldown: 8h
        when: mourning == gale
        say: [I'm going to inspect the stump., There's a good deal more sky than I care for.]
      - id: ysolde.brings_soup
        on: bring_soup
        say: ["Soup, {to}. That's an order.", "I've seen worse, {to}. It didn't help to hear it then, either. Eat."]
      - id: ysolde.takes_soup
        on: felt.joy
        when: cause == bring_soup
        say: "Rations. Good thinking, {from}. Don't look at me."
      - id: ysolde.mourns_tree
        on: felt.distress
        when: cause == gale
        say: I carried that home from the war in a boot. The children's heights were on it.

      - on: brawl
        then: {ask: $to, on: challenged}
        rules:
          - id: ysolde.fights_thief
            when: quarrel($to) in (law, theft)
            say: ["Fine horse, {to}. Let's see the receipt.", "Dismount, {to}. You may choose how."]
          - id: ysolde.fights_back
            when: 'quarrel($to) not in (law, theft)'
            say: "I've reviewed our last engagement, {to}. I have corrections."
      - id: ysolde.challenged
        on: challenged
        say: [Thumb outside the fist. There. Now begin., "Are you sure, {from}? Take a moment."]
      - {id: ysolde.wins, on: brawl.won, say: [Dismissed., "Head forward and pinch the nose. You'll live."]}
      - id: ysolde.loses
        on: brawl.lost
        say: [I am withdrawing to a prepared position., That was the knee. Put down that it was the knee.]
      - id: ysolde.beaten
        on: felt.anger
        when: cause == brawl.won
        say: "That was a skirmish, {from}. There will be a campaign."
