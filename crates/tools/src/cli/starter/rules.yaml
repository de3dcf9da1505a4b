# The game raises an event, and the most specific rule that fits answers.

facts:
  visits: {type: number, default: 0}

characters:
  keeper: {name: The keeper}
  player: {name: Traveller}

rules:
  - id: welcome
    on: greet
    who: keeper
    say: Welcome, {from}. Mind the cat.
    remember: visits += 1

  # One more term than the rule above, so it wins whenever it fits.
  - id: welcome_back
    on: greet
    who: keeper
    when: visits > 0
    say:
      - Back again?
      - The cat missed you.
    then: {ask: from, on: reply}

  - id: reply
    on: reply
    say: I never left.
