# A trait's influences count only for those who have it. A habit is one more influence.
traits:
  shy:
    influences:
      - {id: shy.keeps_to_friends, on: get_closer, when: not friend($to), weight: -1}
      - {id: shy.cannot_ask, on: romantic.ask_out, weight: -2}
      - {id: shy.sends_a_friend, on: romantic.put_in_a_word, when: 'history.count(romantic, self, $to) == 0', weight: 3}
      - {id: shy.takes_it_to_heart, on: rude.insult, as: target, weight: 2}
  bold:
    influences:
      - {id: bold.just_asks, on: romantic.ask_out, weight: 1.5}
      - {id: bold.takes_the_lead, on: rude.gang_up, as: leader, weight: 1}
      - {id: bold.shrugs_it_off, on: rude.insult, as: target, weight: -2}
  warm:
    influences:
      - {id: warm.notices_who_is_down, on: get_closer, when: to->heartbroken or to->embarrassed, weight: 4}
      - {id: warm.will_not_pile_on, on: rude.gang_up, as: [leader, sidekick], weight: -8}
      - {id: warm.forgives, on: apologise, as: target, weight: 3}
      - {id: warm.habit, on: kindly.share_lunch, weight: 1}
  catty:
    influences:
      - {id: catty.enjoys_it, on: put_down, weight: 1}
      - {id: catty.guards_the_top, on: put_down, when: to->standing >= 6 and not friend($to), weight: 2}
      - {id: catty.habit, on: rude.insult, weight: 0.5}
  brainy:
    influences:
      - {id: brainy.habit, on: kindly.study, weight: 1}
      - {id: brainy.checks_the_facts, on: showy.brag, as: target, weight: -2}
  sporty:
    influences:
      - {id: sporty.habit, on: showy.brag, weight: 1.5}
  flirt:
    influences:
      - {id: flirt.roving_eye, on: woo, when: attached and not dating($to) and romance($to) > 0, weight: 5}
      - {id: flirt.never_says_no, on: romantic, as: target, weight: 4}
  loyal:
    influences:
      - {id: loyal.one_at_a_time, on: [woo, romantic], as: [doer, target], when: attached and not dating($to) and not dating($from), weight: -6}
      - id: loyal.avenges
        on: put_down
        each: friend
        when: friend(?friend) and history.turns(rude, $to, ?friend) <= 20
        weight: 4
  touchy:
    influences:
      - {id: touchy.takes_no_badly, on: put_down, when: 'history.turns(anyone, self, $to, refused) <= 20', weight: 3}
      - {id: touchy.never_forgets, on: apologise, as: target, weight: -2}
  clown:
    influences:
      - {id: clown.habit, on: showy.joke, weight: 2}
      - {id: clown.always_laughs, on: showy.joke, as: target, weight: 2}
  follower:
    influences:
      - {id: follower.borrows_enemies, on: put_down, any: x, when: friend(?x) and ?x->popular and ?x->attitude($to) < 0, weight: 2.5}
      - {id: follower.tags_along, on: rude.gang_up, as: sidekick, weight: 2}
