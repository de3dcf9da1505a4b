facts:
  has_drink: flag
  poured: flag

actions:
  order: {args: {to: bartender}, needs: beside == ?to, remember: has_drink = false, duration: 0s}
  await_drink: {until: has_drink, duration: 30s}
  make_drink: {who: bartender, remember: poured = true, uses: hands, duration: 5s}
  give.drink:
    args: to
    who: bartender
    needs: poured
    remember: [poured = false, '?to->has_drink = true']
    duration: 0s

goals:
  # A drink matters less than manners, whose weight is 1.
  get_drink:
    args: {to: bartender}
    weight: 0.5
    plans:
      - [walk_to(?to), greet.wave(?to), await_greeting(?to), order(?to), await_drink]

norms:
  - id: awaits_drink
    on: order
    as: doer
    expect:
      give.drink: {timeout: 20s, feel: {joy: 3}, attitude: 1}

  - id: serves
    on: order
    who: bartender
    as: target
    suggest:
      give.drink: {attitude: 2}

feelings:
  - id: smiles
    on: met.give
    do: smile

rules:
  - id: the_usual
    on: order
    say: The usual, {to}.

  - id: here_you_go
    on: give.drink
    say: One Old Barnacle. Don't let it touch the varnish.
