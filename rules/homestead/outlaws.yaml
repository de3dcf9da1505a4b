# An outlaw spends until he is broke, picks a stable, robs it after dark, and then has a horse to get rid of.
facts:
  # The settler whose horse he means to have.
  mark: character
  # Who has this settler's horse, for as long as he has it.
  robbed_by: character
  horses_about: {type: flag, any: {owner: settler}, formula: '?owner->horse'}
  # It keeps him from going straight back when he is seen off.
  lying_low: flag
  odds_given: {range: 0..1, default: 0.25}

conditions:
  broke: money < 8
  wants_a_mark: >-
    lawless and broke and not horse and not has mark and not lying_low and horses_about and world.time != night
  time_to_strike: has mark and world.time == night and world.hour >= 19

goals:
  get_by:
    weight: 0
    choose: quality
    perform:
      - camp.drink
      - camp.dice
      - camp.cook
      - camp.poach
      - camp.mend
      - camp.ride
      - walk_alone
      - brawl
      - poultice
      - sell_horse
      - stake_horse
  pick_a_mark: {weight: 0, choose: lot, perform: [case_stable, menace]}

actions:
  camp.drink: {who: outlaw, needs: money >= 6, worth: 4, appeal: {distress: 0.5}, remember: money -= 6, duration: 2h}
  camp.dice:
    who: outlaw
    needs: money >= 8
    worth: 3
    duration: 2h
    outcomes:
      lost: {chance: 70%, remember: money -= 8}
      won: {chance: 30%, remember: money += 8}
  camp.cook: {who: outlaw, needs: money >= 2, worth: 2, remember: money -= 2, duration: 2h}
  camp.poach: {who: outlaw, worth: 1.5, motivation: {if: not broke, times: 0.3}, remember: money += 3, duration: 3h}
  camp.mend: {who: outlaw, worth: 1.5, duration: 2h}
  camp.ride: {who: outlaw, needs: horse, worth: 4, appeal: {joy: 0.3}, duration: 2h}

  # The weak go quietly. The strong give notice, since it may save them the walk.
  case_stable:
    args: {to: settler}
    who: outlaw
    when: ?to->horse and not can_beat(?to)
    cost: 1
    secret: true
    remember: [mark = ?to, lying_low = true for 10h]
    duration: 1h
  menace:
    args: {to: settler}
    who: outlaw
    when: ?to->horse
    cost: 2
    remember: [mark = ?to, lying_low = true for 10h]
    duration: 10s
  steal_horse:
    args: {to: settler}
    who: outlaw
    when: ?to->horse
    remember:
      - '?to->horse = false'
      - '?to->robbed_by = self'
      - 'forget ?to->threat(steal_horse, self)'
      - horse = true
      - forget mark
      - lying_low = true for 22h
    duration: 0s

  sell_horse:
    who: outlaw
    when: world.time in (afternoon, evening)
    needs: horse
    cost: 0
    remember: [horse = false, money += 40]
    duration: 2h
  stake_horse:
    who: outlaw
    when: world.time in (afternoon, evening) and broke
    cost: 3
    needs: horse
    duration: 1h
    outcomes:
      lost: {chance: 60%, remember: horse = false}
      won: {chance: 40%, remember: money += 30}

feelings:
  - id: takes_the_hint
    on: menace
    as: target
    remember: threat(steal_horse, $from) = $odds_given for 1d

  # To lose a horse may be a grief. To see the thief ride by on it is an insult.
  - id: sees_it_ridden
    on: [camp.ride, sell_horse, stake_horse]
    as: witness
    when: robbed_by == $from
    feel: {anger: 3}

  - id: gone_for_good
    on: [sell_horse, stake_horse.lost]
    when: robbed_by == $from
    remember: [forget robbed_by, sighting = false]

triggers:
  - {id: nothing_to_steal, when: has mark and not mark->horse, remember: forget mark}
