# Four settlers, two outlaws, and what makes their lives worth living. Try it: quip simulate rules/homestead --for 5d
strict: true

facts:
  # These shape what is worth doing, but nobody mourns an evening, so they are plain facts.
  world.season: {one_of: [spring, summer, autumn, winter], default: spring}
  world.time:
    one_of: [morning, afternoon, evening, night]
    formula:
      - {if: world.hour < 6, is: morning}
      - {if: world.hour < 12, is: afternoon}
      - {if: world.hour < 17, is: evening}
      - night
  # A fact that drains is a clock that nobody has to wind. The hour counts from dawn.
  hours_left: {range: 0..2400000, drains: 1}
  world.hour: {type: number, formula: (2400000 - $fortune->hours_left) % 24}

  energy: {range: 0..10, default: 8}
  charm: {range: 0..2, default: 1}
  wits: {range: 0..2, default: 1}
  # Outlaws sleep through the morning, and nobody sleeps on a temper.
  bedtime:
    type: flag
    formula: anger < 2 and ((lawless and world.time == morning) or (not lawless and world.time == night))
  # What last caused them grief, while it is fresh.
  mourning: text
  # Set it to keep someone from starting anything.
  idle: flag

resources:
  horse: {worth: 2}
  plough: {worth: 1}
  shovel: {default: true, might: 1}
  field: {default: true}
  spouse: {worth: 5}
  children: {worth: 4}
  sweetheart: {worth: 3}
  bees: {worth: 3}
  pear_tree: {worth: 4}
  dog: {one_of: [none, old, pup], default: none, worth: {old: 4, pup: 3}}
  soup: {worth: 1.5}
  bruises: {worth: -2.5}
  # A stolen horse has been seen, so it is not yet gone for good.
  sighting: {worth: 2}
  cudgel: {might: 2}
  strength: {range: 0..5, default: 2, might: 1}
  money: {range: 0..100, default: 10}
  # How many spells of work have gone into a new field.
  cleared: {range: 0..3, default: 0}

  # Nobody knows these until the game sets them.
  world.rain:
    chance: 30%
    odds:
      - {if: world.season == autumn, times: 3}
      - {if: world.season == summer, times: 0.3}
  world.pub_crowd:
    one_of: [empty, quiet, lively]
    odds:
      empty: {if: world.time != evening, times: 6}
      lively: {if: world.rain, times: 3}
  chess_partner:
    chance: 50%
    odds:
      - {if: world.pub_crowd == empty, times: 0.2}

conditions:
  tired: energy < 3

# Feelings last for hours here, and not seconds.
emotions:
  joy: {replace: true, pleasant: true, opposite: distress, half_life: 1h, threshold: 0.5}
  distress: {replace: true, pleasant: false, half_life: 6h, threshold: 0.5}
  anger: {replace: true, pleasant: false, toward: from, attitude: -0.2, half_life: 2h, threshold: 0.5}
  fear: {replace: true, pleasant: false, toward: from, half_life: 2h, threshold: 0.5}

# The types. A character's own facts override its type's.
traits:
  farmer:
    facts: {horse: true, plough: true, preference(leisure): 0.7}
  soldier:
    facts: {cudgel: true, strength: 4, preference(farm): 0.2, preference(leisure.pub): 1.5, 'appeal(brawl, fear)': 0.3}
  bully:
    facts: {strength: 3, preference(brawl): 2, 'appeal(brawl, anger)': 3, 'appeal(walk_alone, anger)': -1}
  pacifist:
    facts: {strength: 1, preference(brawl): 0, preference(bring_soup): 3, 'appeal(walk_alone, anger)': 5}
  lawless:
    facts: {field: false, preference(walk_alone): 0.5}

characters:
  tam: {name: Tam, kind: settler, traits: farmer}
  ysolde:
    name: Ysolde
    kind: settler
    traits: soldier
    facts: {spouse: true, children: true, pear_tree: true, wits: 2}
  grub: {name: Grub, kind: settler, traits: bully, facts: {horse: true, plough: true, dog: old, charm: 0.3}}
  linnet: {name: Linnet, kind: settler, traits: pacifist, facts: {horse: true, plough: true, spouse: true, bees: true}}
  weasel:
    name: Weasel
    kind: outlaw
    traits: lawless
    facts: {strength: 0, shovel: false, money: 14, preference(brawl): 0.3}
  ironhand: {name: Ironhand, kind: outlaw, traits: lawless, facts: {strength: 5, cudgel: true, money: 30}}
  # Not a person, but a flood has to be somebody's doing.
  fortune: {name: Fortune, facts: {hours_left: 2400000}}

goals:
  live:
    who: [settler, outlaw]
    when: not idle
    again: 0s
    # Nothing is at stake in it, so `occ` stirs no hope or relief.
    weight: 0
    plans:
      - {when: bedtime, steps: [sleep]}
      - {when: not bedtime and not lawless, steps: [get_on]}
      - {when: not bedtime and lawless and not wants_a_mark and not time_to_strike, steps: [get_by]}
      - {when: not bedtime and wants_a_mark, steps: [pick_a_mark]}
      - {when: time_to_strike, steps: [steal_horse($mark)]}

feelings:
  # A blow is a reason to think again about what to do.
  - {id: sees_red, on: felt.anger, when: intensity > 2, remember: forget wants.live}
  - {id: takes_fright, on: felt.fear, when: intensity > 2, remember: forget wants.live}
  - {id: mourns, on: felt.distress, when: intensity > 2, remember: [forget wants.live, mourning = $cause for 20h]}

  - id: sleeps_on_it
    on: sleep
    as: doer
    each: other_one
    when: attitude(?other_one) != 0
    remember: attitude(?other_one) *= 0.8
