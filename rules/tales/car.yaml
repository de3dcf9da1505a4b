# A judgement is a formula over beliefs, so it goes when its evidence does.
characters:
  nora: {name: Nora}
  officer: {name: Officer Pike}
  gran: {name: Gran}

facts:
  took_car: {type: flag, hidden: true}
  may_borrow_car: {type: flag, hidden: true}
  thief:
    type: flag
    args: other
    formula: believed.took_car(?other) and not believed.may_borrow_car(?other)

rules:
  - id: good_day
    on: meet
    say: Good day, {from}.
  - id: stop_thief
    on: meet
    when: thief($from)
    say: That is not your car, {from}!
