# Weasel is in business, and has a better word for everything that he does.
rules:
  - who: weasel
    rules:
      - cooldown: 20h
        rules:
          - id: weasel.drinks
            on: camp.drink
            say: [This is a business expense., To the investors. May they sleep soundly.]
          - id: weasel.dices
            on: camp.dice.lost
            say: [And those were my own dice., The system is sound. It's the numbers.]
          - {id: weasel.dices_well, on: camp.dice.won, say: "I won, and I hadn't even started cheating."}
          - id: weasel.cooks
            on: camp.cook
            say:
              - It's rabbit. In the sense that it lived in a hole.
              - Turnip again. I really must rob a better class of field.
              - "Soup of the day. The day was Tuesday."
          - id: weasel.mends
            on: camp.mend
            say:
              - One can't have too many inside pockets.
              - "There's a good boot in here somewhere, between the two of them."
          - id: weasel.poaches
            on: camp.poach
            say: [I have a meeting with some pheasants., It's only poaching if you catch something.]
          - {id: weasel.rides, on: camp.ride, say: [I'm airing the stock., "Left. Left. Very well, we'll go your way."]}
          - id: weasel.sleeps
            on: sleep
            say: [Dawn. The office is closed., "If anyone asks, I've been here since Thursday."]
          - {id: weasel.patches_up, on: poultice, say: [Overheads., I buy the vinegar wholesale now.]}

      - id: weasel.cases
        on: case_stable
        say:
          - "Funds are low. I might call on {to}, from behind the hedge."
          - "I hear {to} has a horse and a very old bolt."
      - id: weasel.menaces
        on: menace
        say: ["Lovely horse, {to}. Is it insured?", "I'm told that horses wander, {to}. I'm told tonight."]
      - id: weasel.steals
        on: steal_horse
        say:
          - This horse appears to be unattended.
          - "Hush, madam. You're under new management."
          - I'm only moving her to a different part of the economy.
      - id: weasel.sells
        on: sell_horse
        say: [One careful owner. Not careful enough., She was my late aunt's. The paint is for her health.]
      - {id: weasel.stakes, on: stake_horse, say: I'll see your thirty and raise you a horse.}
      - {id: weasel.stakes_badly, on: stake_horse.lost, say: "All that work. Well, all that walking."}
      - {id: weasel.stakes_well, on: stake_horse.won, say: "Thirty, and I keep the horse. So this is banking."}
      - id: weasel.robbed
        on: [felt.anger, felt.distress]
        when: cause == track_thief.found
        say: [Somebody's stolen my horse!, You can't leave anything lying about in this valley.]

      - id: weasel.fights
        on: brawl
        say: "Look behind you, {to}. No, really. Please."
        then: {ask: $to, on: challenged}
      - id: weasel.challenged
        on: challenged
        say:
          - Not the face. I use it for work.
          - I'm sure we can settle this with somebody else.
          - {text: "What horse? Oh, this horse.", when: horse}
      - {id: weasel.wins, on: brawl.won, say: "Did I do that? Does anyone know how?"}
      - {id: weasel.loses, on: brawl.lost, say: I'm prepared to call it a draw.}
      - id: weasel.beaten
        on: felt.anger
        when: cause == brawl.won
        say: ["You'll be getting a bill, {from}.", That tooth was collateral.]
      - id: weasel.ruined
        on: felt.distress
        when: cause == brawl.won
        say: [No horse and one eyebrow. It's been a poor quarter., I'd already spent her.]
