# Ironhand is very large, and was nicely brought up.
rules:
  - who: ironhand
    rules:
      - cooldown: 20h
        rules:
          - id: ironhand.drinks
            on: camp.drink
            say: [Just the one bucket., Mother said never to drink alone. Weasel nearly counts.]
          - id: ironhand.dices
            on: camp.dice.lost
            say: [He says two ones is the worst again. Last week it was two sixes., There goes the wool money.]
          - {id: ironhand.dices_well, on: camp.dice.won, say: "I only frowned, and they said I'd won."}
          - id: ironhand.cooks
            on: camp.cook
            say: [Dumplings. People don't expect it of me., I have bent the ladle again.]
          - id: ironhand.poaches
            on: camp.poach
            say: [I'm going to stand very still near some rabbits., I let the small ones go. They all look small.]
          - id: ironhand.mends
            on: camp.mend
            say:
              - A stitch in time. I've never been told what it saves.
              - "Dear Mother. Still in livestock."
              - They don't make needles for a hand like this.
          - id: ironhand.rides
            on: camp.ride
            say:
              - "I'll ride there, and I'll carry her back. It's only fair."
              - My feet touch the ground. But it's company.
          - {id: ironhand.sleeps, on: sleep, say: [Boots off. Prayers. Cudgel., Wake me gently. It's better for you.]}

      - id: ironhand.menaces
        on: menace
        say:
          - "Good day, {to}. I'll be coming for the horse. Is tonight convenient?"
          - "It's twenty, {to}, or the horse. I don't like to spring things on people."
          - "I'm short again, {to}. You'll want to say goodbye to the horse."
      - id: ironhand.paid
        on: paid
        say: [Thank you. Give her an apple from me., That's very handsome. I'll go back to the sock.]
      - id: ironhand.steals
        on: steal_horse
        say: [I did say., I've put the stable door against the wall. It's not damaged., Up you come. Mind your head.]
      - id: ironhand.sells
        on: sell_horse
        say: [Forty. I don't haggle. Nobody has ever asked me to., Good home wanted. I will be checking.]
      - {id: ironhand.stakes, on: stake_horse, say: "I've no money. Will the table take her weight?"}
      - {id: ironhand.stakes_badly, on: stake_horse.lost, say: And I'd just thought of a name.}
      - id: ironhand.robbed
        on: [felt.anger, felt.distress]
        when: cause == track_thief.found
        say: Without even leaving a note.

      - id: ironhand.fights
        on: brawl
        say: "I've been upset, {to}. I'd take that hat off, if it's a good one."
        then: {ask: $to, on: challenged}
      - {id: ironhand.challenged, on: challenged, say: [After you., Let me finish the row.]}
      - {id: ironhand.wins, on: brawl.won, say: I've put you on your side. It's safer.}
      - {id: ironhand.loses, on: brawl.lost, say: So that's what it's like. I don't care for it.}
      - id: ironhand.beaten
        on: [felt.anger, felt.distress]
        when: cause == brawl.won
        say: ["That was well struck, {from}. I shall have to do something about it.", Nobody is to tell Mother.]
