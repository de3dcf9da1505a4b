# A village whose people start alike and grow apart. Try it: quip simulate rules/village --for 10h
strict: true

things:
  bread: {kind: ware}
  meat: {kind: ware}
  candles: {kind: ware}

facts:
  # All three run down unless they are kept up.
  money: {range: 0..100, half_life: 10m}
  friends: {range: 0..5, half_life: 10m}
  fullness: {range: 0..10, half_life: 30m}
  hunger: {range: 0..10, formula: 10 - $fullness}
  stock: {args: good, range: 0..9, default: 0}
  wanted_by: {type: character, args: other}
  offered_by: {type: flag, args: other}
  paying: {type: flag, formula: on == buy}
  nourishment: {type: number, args: good, formula: [{if: "?good == meat", is: 4}, {if: "?good == bread", is: 3}, 0]}
  # Set it to keep someone from starting anything.
  off_duty: flag

  cares.money: {range: 0..1, default: 0.5}
  cares.friends: {range: 0..1, default: 0.5}
  cares.food: {range: 0..1, default: 0.1}

  # Of late, the share of what a villager parted with that was a gift.
  giving: {range: 0..1, default: 0.5}

# A template is a trait.
traits:
  sociable: {facts: {cares.friends: 1, cares.money: 0.1}}
  thrifty: {facts: {cares.friends: 0.1, cares.money: 1}}
  # Whatever paid early on is kept for life, for better or worse.
  set_in_their_ways: {facts: {learning.forgets: 0, learning.margin: 0.04}}

characters:
  hanne: {name: Hanne, traits: sociable}
  silas: {name: Silas, traits: thrifty}
  # The twins are alike in everything.
  ede: {name: Ede, traits: set_in_their_ways}
  oda: {name: Oda, traits: set_in_their_ways}
  # Bram's fortunes swing.
  bram: {name: Bram}

goals:
  # What they judge a day by. A context has a letter for each, in this order.
  have_food: {kind: soft, level: hunger, better: less, weight: $cares.food, middle: 0..10}
  have_friends: {kind: soft, level: friends, ideal: 4, weight: $cares.friends}
  have_money: {kind: soft, level: money, ideal: 80, weight: $cares.money}

  # What to start.
  live:
    when: not off_duty
    again: 0s
    choose: learning
    perform: [make, use, part_with, come_by, chat]
  part_with: {perform: [give, sell]}
  come_by: {perform: [ask, buy]}

  # How to answer.
  answer:
    args: to
    choose: learning
    context: $offered_by(?to)
    perform: [spare(?to), charge(?to), refuse(?to)]

  fortune: {who: bram, when: not off_duty, perform: take_a_chance, again: 8m}

actions:
  make:
    args: {good: ware}
    when: stock(?good) < 3
    remember: stock(?good) += 6
    duration: 1m
  use:
    args: {good: ware}
    when: stock(?good) >= 1
    remember: ['stock(?good) -= 1', fullness += $nourishment(?good)]
    duration: 1m
  give:
    args: {to: anyone, good: ware}
    when: stock(?good) >= 1
    remember: ['stock(?good) -= 1', '?to->stock(?good) += 1', friends += 1, giving += 0.05 * (1 - $giving)]
    duration: 1m
  sell:
    args: {good: ware}
    when: stock(?good) >= 1
    remember: ['stock(?good) -= 1', money += 20, giving *= 0.95]
    duration: 1m
  ask:
    args: {to: anyone, good: ware}
    when: stock(?good) < 3
    duration: 1m
  buy:
    args: {to: anyone, good: ware}
    when: stock(?good) < 3 and money >= 10
    duration: 1m
  chat:
    args: to
    remember: friends += 0.1
    duration: 1m

  spare:
    <<: &reply {args: to, duration: 0s}
    when: stock($wanted_by(?to)) >= 1
    remember: ['stock($wanted_by(?to)) -= 1', '?to->stock($wanted_by(?to)) += 1', friends += 0.5]
  charge:
    <<: *reply
    when: stock($wanted_by(?to)) >= 1 and ?to->money >= 10
    remember: ['stock($wanted_by(?to)) -= 1', '?to->stock($wanted_by(?to)) += 1', '?to->money -= 10', money += 10]
  refuse: {<<: *reply, remember: friends -= 0.2}

  take_a_chance:
    duration: 0s
    secret: true
    outcomes:
      won: {chance: 50%, remember: [money = 100, friends = 0.5]}
      stood_a_round: {chance: 50%, remember: [money = 10, friends = 5]}

norms:
  - id: a_request_gets_an_answer
    on: [ask, buy]
    as: target
    remember: ['wanted_by($from) = $good', 'offered_by($from) = $paying']
    suggest: {answer: {attitude: 1}}
