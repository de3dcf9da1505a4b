# Events change resources, and that is all. What anyone feels follows from what the change does to their life.
# Fortune deals these out, and the game can raise any of them too.
events: [give_horse]

facts:
  empty_kennel: flag
  empty_hive: flag

  # A draw, in which a thing that costs twice as much comes half as often.
  choose.lot.score: {type: number, formula: 1 / $option.cost}
  choose.lot.chance: {type: number, formula: $option.score}

goals:
  meddle:
    who: fortune
    when: not idle and world.hour >= 3 and world.time != night
    again: 11h
    weight: 0
    choose: lot
    perform: [flood, colic, gale, old_age, swarm, elopement, stray, wild_bees, fine_day]

actions:
  flood:
    <<: &mischance {args: {to: settler}, who: fortune, duration: 10s}
    when: ?to->field and ?to->plough and not has ?to->mourning
    cost: 9
  colic: {<<: *mischance, when: '?to->horse and not has ?to->mourning', cost: 15}
  gale: {<<: *mischance, when: '?to->pear_tree', cost: 2}
  old_age: {<<: *mischance, when: '?to->dog == old', cost: 2}
  swarm: {<<: *mischance, when: '?to->bees', cost: 2}
  elopement: {<<: *mischance, when: '?to->sweetheart', cost: 2}
  stray: {<<: *mischance, when: '?to->empty_kennel and not has ?to->mourning', cost: 1}
  wild_bees: {<<: *mischance, when: '?to->empty_hive and not has ?to->mourning', cost: 1}
  fine_day: {who: fortune, cost: 3, duration: 10s}

feelings:
  - {id: loses_the_field, on: flood, as: target, remember: field = false}
  - {id: loses_the_horse, on: colic, as: target, remember: horse = false}
  - {id: loses_the_tree, on: gale, as: target, remember: pear_tree = false}
  - {id: loses_the_dog, on: old_age, as: target, remember: [dog = none, empty_kennel = true]}
  - {id: loses_the_bees, on: swarm, as: target, remember: [bees = false, empty_hive = true]}
  - {id: loses_the_sweetheart, on: elopement, as: target, remember: sweetheart = false}

  - {id: gets_a_horse, on: give_horse, as: target, remember: [horse = true, forget robbed_by, sighting = false]}
  - {id: gets_a_pup, on: stray, as: target, remember: [dog = pup, forget empty_kennel]}
  - {id: gets_bees, on: wild_bees, as: target, remember: [bees = true, forget empty_hive]}
