# Save this file while the game is running, and the game goes on with the new rules.
rules:
  - on: idle
    say: [Quiet tonight., Too quiet., "I could [wave]murder[/wave] a pie."]

  - on: talk
    say: Halt! Who goes there?
    choices:
      - text: A friend.
        steps: [They all say that.]
      - text: Nobody.
        steps: ["Oh. Carry on, then."]
