# The games. The part before the dot is a game's kind, which influences and history can name.
actions:
  kindly.compliment:
    <<: &offer {args: to, offer: true, duration: 4s}
    outcomes:
      accepted: {remember: '?to->attitude(self) += 1'}
      refused: {attitude: -0.5}
  kindly.share_lunch:
    <<: *offer
    outcomes:
      accepted: {remember: ['?to->attitude(self) += 1.5', 'attitude(?to) += 1']}
      refused: {attitude: -1, remember: embarrassed = true for 20m}
  kindly.confide:
    <<: *offer
    when: attitude(?to) >= 4
    outcomes:
      accepted: {remember: ['?to->attitude(self) += 2', forget heartbroken, forget embarrassed]}
      refused: {attitude: -3}
  kindly.study:
    <<: *offer
    outcomes:
      accepted: {remember: ['?to->attitude(self) += 1', '?to->romance(self) += 0.5']}

  romantic.chat_up:
    <<: *offer
    outcomes:
      accepted: {remember: ['?to->romance(self) += 1.5', 'romance(?to) += 0.5']}
      refused: {remember: ['romance(?to) -= 1', embarrassed = true for 20m]}
  romantic.ask_out:
    <<: *offer
    when: not dating(?to)
    outcomes:
      accepted: {remember: ['dating(?to) = true', forget heartbroken, 'forget ex(?to)']}
      refused: {remember: ['romance(?to) -= 2', heartbroken = true for 1h]}
  romantic.put_in_a_word:
    <<: *offer
    args: [to, wingman]
    when: not dating(?to)
    duration: 6s
    outcomes:
      accepted: {remember: ['?to->romance(self) += 2.5', 'attitude(?wingman) += 1']}
      refused: {remember: 'romance(?to) -= 0.5'}

  # To accept an insult is to let it land.
  rude.insult:
    <<: *offer
    remember: '?to->attitude(self) -= 2'
    outcomes:
      accepted: {remember: ['?to->standing -= 1', '?to->grudge(self) = true for 2h']}
      refused: {remember: [standing -= 1, embarrassed = true for 20m]}
  rude.gang_up:
    args: [leader, to, sidekick]
    duration: 7s
    remember:
      - '?to->standing -= 1.5'
      - '?to->embarrassed = true for 30m'
      - '?to->attitude(?leader) -= 3'
      - '?to->attitude(?sidekick) -= 1.5'
      - '?to->grudge(?leader) = true for 2h'
      - '?leader->attitude(?sidekick) += 1'

  showy.brag:
    <<: *offer
    outcomes:
      accepted: {remember: standing += 1}
      refused: {remember: [standing -= 0.5, '?to->attitude(self) -= 0.5']}
  showy.joke:
    <<: *offer
    outcomes:
      accepted: {remember: [standing += 0.5, '?to->attitude(self) += 0.5']}
      refused: {remember: embarrassed = true for 10m}

  apologise:
    <<: *offer
    outcomes:
      accepted: {remember: ['forget feuding(?to)', 'forget ?to->grudge(self)', '?to->attitude(self) += 3', 'attitude(?to) += 2']}
      refused: {attitude: -1}
  break_up:
    args: to
    when: dating(?to)
    duration: 4s
    remember:
      - forget dating(?to)
      - ex(?to) = true for 2d
      - romance(?to) *= 0.2
      - '?to->romance(self) -= 3'
      - '?to->heartbroken = true for 2h'

  # For when there is nobody to take it out on, or to tell.
  stew: {duration: 1m}
  daydream: {duration: 1m}

# What follows from the state of things, whichever game brought it about.
triggers:
  - id: two_timing
    any: [one, another]
    when: dating(?one) and dating(?another) and not cheat
    remember: [cheat = true for 4h, standing -= 2]
  - id: found_out
    each: partner
    when: dating(?partner) and ?partner->cheat and not grudge(?partner)
    remember: ['grudge(?partner) = true for 4h', 'romance(?partner) -= 4']
    feel: {anger: 6}
    toward: ?partner
  - id: green_eyed
    each: rival
    any: crush
    when: romance(?crush) >= 5 and ?rival->dating(?crush) and not jealous_of(?rival)
    remember: jealous_of(?rival) = true for 1h
  - id: open_war
    each: foe
    when: enemy(?foe) and ?foe->enemy(self) and not feuding(?foe)
    remember: feuding(?foe) = true for 6h
  - {id: rises, when: standing >= 8 and not popular, remember: popular = true}
  - {id: falls, when: standing <= 5 and popular, remember: popular = false, feel: {distress: 4}}

feelings:
  - {id: warmed, on: kindly, as: target, when: attitude($from) >= 0, appraise: {good_for_me: 2}}
  - {id: stung, on: rude, as: target, appraise: {good_for_me: -3, praise: -3}}
  - {id: takes_a_friends_side, on: rude, as: witness, when: friend($to), appraise: {praise: -4}}
  # Nobody likes to watch two against one, and it costs the bully something.
  - id: sickened
    on: rude.gang_up
    as: witness
    when: attitude($to) > -3 and leader != self and sidekick != self
    remember: ['attitude($leader) -= 0.5', 'attitude($to) += 0.5', '$leader->standing -= 0.2']
  - {id: walking_on_air, on: romantic.ask_out.accepted, as: [doer, target], feel: {joy: 7}}
  - {id: turned_down, on: romantic.ask_out.refused, as: doer, feel: {distress: 6}}
  - {id: dumped, on: break_up, as: target, feel: {distress: 8}}
