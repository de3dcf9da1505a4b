norms:
  - id: awaits_drink
    on: order
    as: doer
    expect:
      give.drink: {within: 20s, feel: {joy: 3}, social: 1}

  - id: serves
    on: order
    who: bartender
    as: target
    suggest:
      give.drink: {social: 2, after: 5s}

rules:
  - id: here_you_go
    on: give.drink
    say: One Old Barnacle. Don't let it touch the varnish.
