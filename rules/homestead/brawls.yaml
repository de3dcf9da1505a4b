# Nobody fights without a quarrel, and both come away changed.
facts:
  beaten_by: character
  # The first reason that fits. Lines read it too.
  quarrel:
    args: other
    one_of: [theft, menaces, law, rematch, grudge, sport, none]
    formula:
      - {if: 'robbed_by == ?other', is: theft}
      # Nothing less is worth waking anyone for.
      - {if: '?other->bedtime', is: none}
      - {if: 'threat(steal_horse, ?other) > 0', is: menaces}
      - {if: 'soldier and ?other->lawless and ?other->horse', is: law}
      - {if: 'beaten_by == ?other', is: rematch}
      - {if: 'anger(?other) > 1 or attitude(?other) <= -2', is: grudge}
      - {if: 'bully and not has robbed_by and can_beat(?other) and not ?other->bruises', is: sport}
      - none
  fought: {type: flag, args: other}

actions:
  brawl:
    args: to
    when: ?to != fortune and quarrel(?to) != none and not bruises and not fought(?to)
    worth: 1
    motivation:
      - {if: 'quarrel(?to) in (theft, menaces)', times: 2}
      - {if: 'quarrel(?to) == sport', times: 0.3}
      - {if: 'quarrel(?to) == law', times: 6}
      - {if: 'quarrel(?to) == rematch', times: 1.5}
    appeal: {anger: 0.3, joy: -0.3, fear: -1}
    remember:
      - energy -= 2
      - '?to->energy -= 2'
      - fought(?to) = true for 10h
      - '?to->fought(self) = true for 3h'
      - forget anger(?to)
    duration: 1m
    outcomes:
      won:
        chance: 50%
        odds: $might + 1
        remember: ['?to->bruises = true', '?to->beaten_by = self for 1d', forget beaten_by]
      lost:
        chance: 50%
        odds: $?to->might + 1
        remember: [bruises = true, 'beaten_by = ?to for 1d']

  # Bruises can be mended, so a beating makes for anger and not for grief.
  poultice: {when: bruises, cost: 0.2, remember: bruises = false, duration: 1h}

feelings:
  - {id: resents_the_brawler, on: brawl, as: target, attitude: -1, remember: forget wants.live}

  # Whoever beats an outlaw, it is the one he has wronged who gains.
  - id: horse_comes_home
    on: brawl.won
    as: [doer, witness]
    when: robbed_by == $to and not from->lawless
    remember: [horse = true, to->horse = false, forget robbed_by, sighting = false]
  - id: sees_him_off
    on: brawl.won
    as: doer
    when: threat(steal_horse, $to) > 0
    remember: ['forget threat(steal_horse, $to)', forget to->mark]
