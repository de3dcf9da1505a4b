# Why anyone wishes for anything. Every rule that holds adds its weight, and a wish has to come to more than 0.
influences:
  - {id: company_is_nice, on: get_closer, weight: 1}
  - {id: likes_them, on: get_closer, weight: $attitude($to) / 3}
  - {id: friend_of_a_friend, on: get_closer, any: x, when: friend(?x) and ?x->friend($to) and not friend($to), weight: 1.5}
  - {id: enemy_of_my_enemy, on: get_closer, any: x, when: enemy(?x) and to->enemy(?x), weight: 2}
  - {id: returns_a_kindness, on: get_closer, when: 'history.turns(kindly, $to, self) <= 8', weight: 2}
  - {id: close_enough_already, on: get_closer, when: to->attitude(self) >= 9, weight: -3}
  - {id: in_a_rut, on: [get_closer, impress], when: 'history.count(anyone, self, $to) > 0', weight: '-$history.count(anyone, self, $to) / 4'}
  - {id: mends_a_fence, on: get_closer, when: 'history.turns(apologise, self, $to, accepted) <= 40', weight: 4}
  - {id: for_the_underdog, on: get_closer, when: to->standing <= 3, weight: 1}
  - {id: needs_a_shoulder, on: get_closer, when: heartbroken and friend($to), weight: 4}
  - {id: gives_them_a_rest, on: [get_closer, impress, woo, put_down], when: 'history.age(anyone, self, $to) < 1800', weight: -2.5}
  - {id: not_after_that, on: [get_closer, impress, woo], when: grudge($to), weight: -5}
  - {id: at_war, on: [get_closer, impress, woo], when: feuding($to), weight: -6}
  - id: rude_to_my_friend
    on: [get_closer, woo]
    any: friend
    when: friend(?friend) and history.turns(rude, $to, ?friend) <= 3
    weight: -4

  - {id: has_a_crush, on: woo, weight: $romance($to) - 1}
  - {id: thinks_it_is_mutual, on: woo, when: 'history.count(romantic, $to, self) > 0', weight: 2}
  - {id: spoken_for, on: woo, when: attached and not dating($to), weight: -4}
  - {id: they_are_spoken_for, on: woo, when: to->attached and not dating($to), weight: -2}
  - {id: friends_ex, on: woo, any: x, when: friend(?x) and ?x->ex($to), weight: -3}
  - {id: once_bitten, on: woo, when: heartbroken, weight: -3}
  - {id: no_cheats, on: woo, when: to->cheat, weight: -3}
  - {id: the_dance_is_close, on: woo, when: world.dance_announced and not attached and romance($to) > 0, weight: 3}

  - {id: cheated_on, on: break_away, when: dating($to) and to->cheat, weight: 9}
  - {id: gone_cold, on: break_away, when: dating($to) and romance($to) < 3, weight: 4}
  - {id: cannot_stand_them, on: break_away, when: dating($to) and attitude($to) < 0, weight: 5}
  - {id: has_to_choose, on: break_away, when: dating($to) and cheat, weight: 9 - $romance($to)}

  - {id: dislikes_them, on: put_down, weight: -$attitude($to) / 2}
  - {id: holds_a_grudge, on: put_down, when: grudge($to), weight: 3}
  - {id: wants_what_they_have, on: put_down, when: jealous_of($to), weight: 3}
  - {id: keeps_the_feud_going, on: put_down, when: feuding($to), weight: 2}
  - {id: bitter_about_it, on: put_down, when: ex($to) and heartbroken, weight: 4}
  - {id: everyone_hates_a_cheat, on: put_down, when: to->cheat, weight: 1.5}
  - {id: too_big_to_take_on, on: put_down, when: to->popular and not popular, weight: -1.5}
  - {id: no_sport_in_it, on: put_down, when: to->embarrassed or to->standing <= 2.5, weight: -3}
  - {id: old_news, on: put_down, when: 'history.count(rude, anyone, $to) > 0', weight: '-$history.count(rude, anyone, $to) / 3'}
  - {id: enough_for_one_week, on: put_down, when: 'history.count(rude, self) > 0', weight: '-$history.count(rude, self) / 3'}
  - {id: in_no_position, on: put_down, when: standing <= 3, weight: -2}
  - {id: gone_to_their_head, on: put_down, when: popular, weight: 2}
  - {id: sick_of_the_sight, on: put_down, when: 'history.count(anyone, $to, self) >= 8', weight: 6}
  - {id: not_my_own_date, on: put_down, when: dating($to), weight: -4}

  - {id: likes_an_audience, on: impress, weight: 2}
  - {id: aims_high, on: impress, when: to->standing > $standing, weight: 1.5}
  - {id: shows_off_for_a_crush, on: impress, when: romance($to) >= 4, weight: 2}
  - {id: tough_crowd, on: impress, when: 'history.turns(showy, self, $to, refused) <= 30', weight: -3}
  - {id: lying_low, on: impress, when: embarrassed, weight: -1.5}

  - {id: feels_bad, on: make_peace, when: 'history.turns(rude, self, $to) <= 25 and attitude($to) > -2', weight: 5}
  - {id: short_of_friends, on: make_peace, when: standing <= 4 and to->attitude(self) < -2, weight: 4}
  - {id: tired_of_fighting, on: make_peace, when: feuding($to), weight: 2}
  - {id: for_a_friends_sake, on: make_peace, any: x, when: to->grudge(self) and friend(?x) and ?x->friend($to), weight: 3}
  - {id: already_tried, on: make_peace, when: 'history.age(apologise, self, $to) < 28800', weight: -12}

  - {id: nothing_better_to_do, on: [stew, daydream], weight: 0.1}

  # Which game serves the wish.
  - {id: safe_opener, on: kindly.compliment, when: attitude($to) < 3, weight: 1}
  - {id: lunch_with_friends, on: kindly.share_lunch, when: friend($to), weight: 1}
  - {id: something_to_tell, on: kindly.confide, when: heartbroken or embarrassed, weight: 3}
  - {id: could_use_their_notes, on: kindly.study, when: to->brainy, weight: 1.5}
  - {id: did_that_last_time, on: [kindly, showy, rude], when: 'history.turns($on, self) <= 12', weight: -1.5}
  - {id: a_lot_of_bother, on: rude.gang_up, when: 'history.turns(rude.gang_up) <= 30', weight: -4}
  - {id: said_it_all_before, on: woo, when: 'history.count(romantic, self, $to) > 2', weight: '-$history.count(romantic, self, $to) / 2'}
  - {id: tests_the_water, on: romantic.chat_up, when: to->romance(self) < 5, weight: 1}
  - {id: the_signs_are_good, on: romantic.ask_out, when: 'history.turns(romantic, self, $to, accepted) <= 40', weight: 4}
  - {id: was_told_no, on: romantic.ask_out, when: 'history.count(romantic.ask_out, self, $to, refused) > 0', weight: -3}
  - {id: safety_in_numbers, on: rude.gang_up, when: to->standing >= $standing, weight: 1}

  # Who will take a part in someone else's game.
  - {id: helps_a_friend, on: romantic.put_in_a_word, as: wingman, weight: $attitude($from) - 2}
  - {id: has_their_ear, on: romantic.put_in_a_word, as: wingman, when: to->attitude(self) >= 3, weight: 2}
  - {id: wants_them_too, on: romantic.put_in_a_word, as: wingman, when: romance($to) >= 3, weight: -8}
  - {id: joins_in_against_a_foe, on: rude.gang_up, as: [leader, sidekick], when: from != self, weight: -$attitude($to) - 2}
  - {id: stands_by_a_friend, on: rude.gang_up, as: [leader, sidekick], when: friend($from), weight: 3}
  - {id: never_with_them, on: rude.gang_up, as: [leader, sidekick], when: attitude($from) < 0, weight: -6}
