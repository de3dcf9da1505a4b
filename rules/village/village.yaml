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
  paying: {type: flag, formula: 'on in (buy, buy.put)'}
  nourishment: {type: number, args: good, formula: [{if: "?good == meat", is: 4}, {if: "?good == bread", is: 3}, 0]}
  # Set it to keep someone from starting anything.
  off_duty: flag

  price: {type: number, args: good, formula: [{if: "?good == candles", is: 10}, 20]}
  likes_to_have: {range: 0..9, default: 1}
  would_buy: {type: flag, args: good, formula: stock(?good) < $likes_to_have and money >= $price(?good)}
  # A neighbour comes first. With none in need, a seller tries the inn, which may not be buying either.
  neighbour_short_of: {type: character, args: good, any: {buyer: villager}, formula: [{if: '?buyer->would_buy(?good)', is: '?buyer'}]}
  customer: {type: character, args: good, formula: [{if: 'neighbour_short_of(?good)', is: '$neighbour_short_of(?good)'}, mott]}
  # Set it for a glut: the abbey hands out bread to all.
  world.bread_dole: {type: flag, set_by: game}

  cares.money: {range: 0..1, default: 0.5}
  cares.friends: {range: 0..1, default: 0.5}
  cares.food: {range: 0..1, default: 0.1}

  # Of late, the share of gifts among a villager's gifts and offers to sell.
  giving: {range: 0..1, default: 0.5}
  # Of late, how many of each good a villager has made, sold, and failed to sell.
  made: &tally {type: number, args: good, default: 0, half_life: 1h}
  sold: *tally
  unsold: *tally

# A template is a trait.
traits:
  sociable: {facts: {cares.friends: 1, cares.money: 0.1}}
  thrifty: {facts: {cares.friends: 0.1, cares.money: 1}}
  # Whatever paid early on is kept for life, for better or worse.
  set_in_their_ways: {facts: {learning.forgets: 0, learning.margin: 0.04}}

characters:
  hanne: {name: Hanne, kind: villager, traits: sociable}
  silas: {name: Silas, kind: villager, traits: thrifty}
  # The twins are alike in everything but how they talk.
  ede: {name: Ede, kind: villager, traits: set_in_their_ways}
  oda: {name: Oda, kind: villager, traits: set_in_their_ways}
  # Bram's fortunes swing.
  bram: {name: Bram, kind: villager}
  # Mott keeps the inn. He buys for his guests, and has never been heard to speak.
  mott: {name: Mott, facts: {off_duty: true, money: 100, likes_to_have: 4}}

goals:
  # What they judge a day by. A context has a letter for each, in this order.
  have_food: {kind: soft, level: hunger, better: less, weight: $cares.food, middle: 0..10}
  have_friends: {kind: soft, level: friends, ideal: 4, weight: $cares.friends}
  have_money: {kind: soft, level: money, weight: $cares.money}

  # What to start.
  live:
    when: not off_duty
    again: 0s
    choose: learning
    perform: [make, use, part_with, come_by, chat]
  part_with: {perform: [give, hawk]}
  # What is learned is the trade, whoever the customer is.
  hawk: {args: {good: ware}, perform: 'sell(?good, $customer(?good))'}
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
    remember: ['stock(?good) += 6', 'made(?good) += 6']
    duration: 1m
  use:
    args: {good: ware}
    when: stock(?good) >= 1
    remember: ['stock(?good) -= 1', fullness += $nourishment(?good)]
    duration: 1m
  give:
    args: {to: villager, good: ware}
    when: stock(?good) >= 1
    remember: ['stock(?good) -= 1', '?to->stock(?good) += 1', friends += 1, giving += 0.05 * (1 - $giving)]
    duration: 1m
  sell:
    args: {good: ware, to: anyone}
    # A need, so that a seller who has run out makes more.
    needs: stock(?good) >= 1
    remember: giving *= 0.95
    duration: 1m
    outcomes:
      taken:
        when: ?to->would_buy(?good)
        remember: ['stock(?good) -= 1', '?to->stock(?good) += 1', '?to->money -= $price(?good)', money += $price(?good), 'sold(?good) += 1']
      declined: {when: 'not ?to->would_buy(?good)', remember: 'unsold(?good) += 1'}
  ask:
    args: {to: villager, good: ware}
    when: stock(?good) < 3
    duration: 1m
    # The minute is the walk there. A line on the outcome comes at its end, just before the answer.
    outcomes: {put: {}}
  buy:
    args: {to: villager, good: ware}
    when: stock(?good) < 3 and money >= 10
    duration: 1m
    outcomes: {put: {}}
  chat:
    args: {to: villager}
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

  # Dice, with the inn's guests.
  take_a_chance:
    duration: 0s
    secret: true
    outcomes:
      won: {chance: 50%, remember: [money = 100, friends = 0.5]}
      stood_a_round: {chance: 50%, remember: [money = 10, friends = 5]}

triggers:
  # Money comes into the village with the inn's guests. They want bread most, then candles, and seldom run to meat.
  - {id: guests_sleep, who: mott, when: money < 100, cooldown: 2m, remember: money += 10}
  - {id: guests_eat, who: mott, when: stock(bread) >= 2, cooldown: 1m, remember: ['stock(bread) -= 2', money += 50]}
  - {id: guests_sit_up, who: mott, when: stock(candles) >= 1, cooldown: 1m, remember: ['stock(candles) -= 1', money += 15]}
  - {id: guests_feast, who: mott, when: stock(meat) >= 1, cooldown: 15m, remember: ['stock(meat) -= 1', money += 25]}

  - {id: the_abbey_provides, when: world.bread_dole and stock(bread) < 9, remember: stock(bread) = 9}

norms:
  - id: a_request_gets_an_answer
    on: [ask, buy]
    as: target
    remember: ['wanted_by($from) = $good', 'offered_by($from) = $paying']
    # The delay lets the question be heard out.
    suggest: {answer: {attitude: 0.1, after: 6s}}
