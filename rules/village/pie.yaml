# The harvest pie. Whoever bakes it has to borrow an oven, and asks the neighbour who seems likeliest to lend one.
facts:
  owns_oven: {type: flag, set_by: game}
  has_oven: flag
  has_pie: flag
  generosity: {range: 0..1}

actions:
  borrow_oven:
    args: to
    when: ?to->owns_oven
    until: has_oven
    takes: 20s
    answer: {by: '?to', with: [oven.lend, oven.keep]}
  oven.lend: {args: to, remember: '?to->has_oven = true', tags: {generosity: 1}, takes: 0s}
  oven.keep: {args: to, tags: {generosity: 0}, takes: 0s}
  bake_pie: {needs: has_oven, remember: [has_pie = true, has_oven = false], takes: 30s}

goals:
  harvest_pie: {achieve: has_pie, feel: {happiness: 3}}

norms:
  - id: neighbours_lend_ovens
    on: oven_request
    as: target
    suggest:
      oven.lend: {social: $cares.friends}
      oven.keep: {social: $cares.money}

rules:
  - {id: may_i, on: borrow_oven, means: oven_request, say: "{to}, I have a pie and nowhere to put it."}
  - {id: lends, on: oven.lend, say: Mind the door. It bites.}
  - {id: keeps, on: oven.keep, say: It's resting.}
