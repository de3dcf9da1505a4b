# Why anyone says yes. The one who asks is `from`, and the sum has to be more than 0.
influences:
  - {id: good_manners, on: [kindly, showy.joke], as: target, weight: 1}
  - {id: fond_of_them, on: [kindly, showy, apologise], as: target, weight: $attitude($from) / 2}
  - {id: flattered, on: [kindly, showy, romantic], as: target, when: from->popular, weight: 2}
  - {id: still_sore, on: [kindly, showy, romantic], as: target, when: grudge($from), weight: -4}
  - {id: people_would_talk, on: [kindly.share_lunch, romantic], as: target, when: popular and from->standing <= 3, weight: -3}
  - {id: not_close_enough, on: kindly.confide, as: target, when: not friend($from), weight: -2}
  - {id: behind_on_homework, on: kindly.study, as: target, when: from->brainy and not brainy, weight: 2}
  - id: saw_what_you_did
    on: [kindly, showy, romantic]
    as: target
    any: friend
    when: friend(?friend) and history.turns(rude, $from, ?friend) <= 3
    weight: -5

  - {id: feels_the_same, on: romantic, as: target, weight: $romance($from)}
  - {id: friends_first, on: romantic, as: target, weight: $attitude($from) / 4}
  - {id: a_date_is_serious, on: romantic.ask_out, as: target, weight: -4.5}
  - {id: taken, on: romantic, as: target, when: attached and not dating($from), weight: -4}
  - {id: will_not_be_second, on: romantic.ask_out, as: target, when: from->attached, weight: -1.5}
  - {id: on_the_rebound, on: romantic, as: target, when: heartbroken and not ex($from), weight: 2}
  - {id: heard_about_you, on: romantic, as: target, when: from->cheat, weight: -5}
  - {id: trusts_the_messenger, on: romantic.put_in_a_word, as: target, weight: $attitude($wingman) / 3}
  - {id: needs_a_date_too, on: romantic.ask_out, as: target, when: world.dance_announced and not attached, weight: 1}

  - {id: it_carries_weight, on: rude.insult, as: target, weight: $from->standing - $standing + 0.5}
  - {id: already_down, on: rude.insult, as: target, when: embarrassed or heartbroken, weight: 3}
  - {id: has_friends, on: rude.insult, as: target, each: x, when: '?x->friend(self)', weight: -0.5}

  - {id: nobody_likes_a_boaster, on: showy.brag, as: target, weight: -0.5}
  - {id: heard_it_before, on: showy, as: target, when: 'history.turns($on, $from, self) <= 20', weight: -2}
  - {id: not_in_the_mood, on: showy.joke, as: target, when: heartbroken or embarrassed, weight: -2}

  - {id: takes_guts, on: apologise, as: target, weight: 3}
  - {id: water_under_the_bridge, on: apologise, as: target, when: 'not history.age(rude, $from, self) < 10800', weight: 2}
  - {id: too_soon, on: apologise, as: target, when: 'history.turns(rude, $from, self) <= 3', weight: -3}
  - {id: a_long_list, on: apologise, as: target, when: 'history.count(rude, $from, self) >= 3', weight: -2}
