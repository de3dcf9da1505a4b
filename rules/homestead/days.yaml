# What settlers do all day.
goals:
  get_on:
    weight: 0
    choose: quality
    perform:
      - farm.with_horse
      - farm.with_plough
      - farm.with_shovel
      - patrol
      - home.clean
      - home.play_with_children
      - home.sit_with_spouse
      - home.rest
      - leisure.pub
      - leisure.date
      - leisure.chess
      - walk_alone
      - bring_soup
      - brawl
      - poultice
      - track_thief
      - pay_off
      - buy_horse
      - hire_out
      - clear_ground
      - go_courting

# Activities have a `worth`. Each item of a list multiplies it.
actions:
  farm.with_horse:
    <<: &farming
      duration: 2h
      remember: [energy -= 2, money += 4]
      appeal: {anger: -0.2, distress: -0.1, fear: -0.2}
      motivation:
        - {if: world.season == winter, times: 0.1}
        - {if: world.time == evening, times: 0.2}
        - {if: world.time == night, times: 0}
        - {if: tired, times: 0.3}
    needs: field and plough and horse
    worth: 10
  farm.with_plough:
    <<: *farming
    needs: field and plough
    worth: 6
  farm.with_shovel:
    <<: *farming
    needs: field and shovel
    worth: [3, {if: energy < 5, times: 0.3}]
  patrol:
    needs: soldier
    worth: 5
    motivation: {if: tired, times: 0.3}
    remember: [energy -= 1, money += 6]
    duration: 2h

  home.clean:
    worth: 1.5
    motivation:
      - {if: world.season == spring, times: 2}
      - {if: world.time == evening, times: 0.5}
    appeal: {anger: -0.2, fear: 0.3}
    duration: 1h
  home.play_with_children:
    needs: children
    worth: [4, $charm, {if: world.time == evening, times: 1.5}]
    motivation: {if: tired, times: 0.4}
    appeal: {joy: 0.5, anger: -0.3, fear: 0.3}
    remember: energy -= 1
    duration: 2h
  home.sit_with_spouse:
    needs: spouse
    worth: [3, $charm, {if: world.time == evening, times: 2}]
    motivation: {if: world.season == winter, times: 1.5}
    appeal: {joy: 0.3, distress: 0.3, anger: -0.2}
    duration: 1h
  home.rest:
    worth: 1
    motivation: {if: tired, times: 4}
    appeal: {distress: 0.3, fear: 0.5, anger: -0.2}
    remember: energy += 6
    duration: 2h

  leisure.pub:
    needs: money >= 3
    worth:
      - 4
      - {if: world.pub_crowd == lively, times: 2}
      - {if: world.pub_crowd == empty, times: 0.2}
    motivation:
      - {if: spouse, times: 0.6}
      - {if: tired, times: 0.5}
    appeal: {distress: 0.4, joy: 0.3, anger: -0.1}
    remember: money -= 3
    duration: 1h
  leisure.date:
    needs: sweetheart
    worth:
      - 5 * $charm
      - {if: world.time == evening, times: 2}
      - {if: money < 5, times: 0.5}
      - {if: world.rain, times: 0.5}
    motivation: {if: spouse, times: 0.1}
    appeal: {joy: 0.5, anger: -0.3}
    duration: 2h
  leisure.chess:
    worth: [3 * $wits, {if: not chess_partner, times: 0}]
    motivation: {if: world.time == morning, times: 0.5}
    appeal: {anger: -0.3}
    duration: 1h

  walk_alone: {worth: 1.4, appeal: {distress: 0.5}, duration: 1h}
  bring_soup:
    args: {to: settler}
    when: ?to->distress > 2 and not ?to->soup and distress < 2 and attitude(?to) > -1 and not ?to->bedtime
    worth: 2 * $charm
    remember: '?to->soup = true for 12h'
    duration: 20m

  # A day's keep is paid at the end of it, so that savings do not only grow.
  sleep: {remember: [energy = 10, money -= 6, bruises = false], duration: 7h}

  # Plans for getting resources have no `worth`. Their `cost` is the inconvenience.
  track_thief:
    when: has robbed_by and not horse and not sighting
    cost: 1
    remember: energy -= 2
    appeal: {fear: -1, anger: -0.1}
    duration: 3h
    outcomes:
      found:
        when: has robbed_by
        chance: 85%
        odds: {if: not can_beat($robbed_by), times: 0.03}
        remember: [horse = true, robbed_by->horse = false, forget robbed_by]
      sighted: {when: has robbed_by, chance: 15%}
      too_late: {when: not has robbed_by}
  pay_off:
    args: {to: outlaw}
    when: threat(steal_horse, ?to) > 0 and not can_beat(?to) and money >= 20
    cost: 8
    remember: [money -= 20, '?to->money += 20', 'forget threat(steal_horse, ?to)', 'forget ?to->mark']
    duration: 20m
  buy_horse:
    when: not horse and plough and not has robbed_by and money >= 40 and trading_hours
    cost: 1
    remember: [money -= 40, horse = true]
    duration: 2h
  hire_out:
    when: not horse and plough and money < 40 and trading_hours
    cost: 1
    appeal: {anger: -0.3}
    remember: [money += 20, energy -= 3]
    duration: 4h
  # No one spell of it mends anything, which is why a lost field is mourned.
  clear_ground:
    when: not field and world.time != night
    cost: 1
    appeal: {distress: -0.1}
    remember: [cleared += 1, energy -= 3]
    duration: 3h
  go_courting:
    when: not spouse and not sweetheart and world.time == evening and not has mourning and not rebuffed
    cost: 6
    duration: 2h
    outcomes:
      lucky: {chance: 40%, odds: $charm, remember: sweetheart = true}
      alone: {chance: 60%, remember: rebuffed = true for 12h}

facts:
  rebuffed: flag

conditions:
  trading_hours: world.time in (morning, afternoon)

triggers:
  - {id: new_field, when: cleared >= 3, remember: [field = true, cleared = 0]}

feelings:
  - {id: sights_the_horse, on: track_thief.sighted, as: doer, remember: sighting = true}
  - {id: remembers_a_kindness, on: bring_soup, as: target, attitude: 1}
