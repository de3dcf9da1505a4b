# Four homesteaders, and what makes their lives worth living. Try it: quip simulate rules/homestead --for 4d
strict: true

facts:
  # These shape what is worth doing, but nobody mourns an evening, so they are plain facts.
  world.season: {one_of: [spring, summer, autumn, winter], default: spring}
  world.time: {one_of: [morning, afternoon, evening], default: morning}
  charm: {range: 0..2, default: 1}
  wits: {range: 0..2, default: 1}
  robbed_by: character
  odds_given: {range: 0..1, default: 0.5}
  idle: flag

resources:
  horse: {worth: 2}
  plough: {worth: 1}
  shovel: {default: true, might: 1}
  field: {default: true}
  spouse: {worth: 5}
  children: {worth: 4}
  sweetheart: {worth: 1}
  cudgel: {might: 2}
  strength: {range: 0..5, default: 2, might: 1}
  money: {range: 0..100, default: 10}
  energy: {range: 0..10, default: 8}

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
    facts: {strength: 1, preference(brawl): 0, 'appeal(walk_alone, anger)': 3}

characters:
  tam: {name: Tam, kind: settler, traits: farmer}
  ysolde: {name: Ysolde, kind: settler, traits: soldier, facts: {spouse: true, children: true, wits: 2}}
  grub: {name: Grub, kind: settler, traits: bully, facts: {horse: true, plough: true, charm: 0.3}}
  linnet: {name: Linnet, kind: settler, traits: pacifist, facts: {horse: true, plough: true, spouse: true}}
  weasel: {name: Weasel, kind: outlaw, facts: {strength: 0, shovel: false}}
  ironhand: {name: Ironhand, kind: outlaw, facts: {strength: 5, cudgel: true}}

goals:
  live:
    who: settler
    when: not idle
    again: 0s
    # Nothing is at stake in it, so `occ` stirs no hope or relief.
    weight: 0
    choose: quality
    perform:
      - farm.with_horse
      - farm.with_plough
      - farm.with_shovel
      - home.clean
      - home.play_with_children
      - home.sit_with_spouse
      - home.rest
      - leisure.pub
      - leisure.date
      - leisure.chess
      - brawl
      - walk_alone
      - track_thief
      - buy_horse
      - hire_out
      - go_courting

feelings:
  # A blow is a reason to think again about what to do.
  - id: downs_tools
    on: [felt.anger, felt.fear, felt.distress]
    when: intensity > 2
    remember: forget wants.live
