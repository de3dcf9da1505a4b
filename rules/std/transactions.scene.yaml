- name: A ritual runs its four lines and is over
  steps:
    - raise talk.good_morning who=ann from=bob
    - wait 20s
    - expect: {who: ann, rule: transactions.morning}
    - expect: {who: bob, say: Morning. Keeping well?}
    - expect: {who: ann, rule: transactions.morning_3}
    - expect: {who: bob, rule: transactions.morning_4, applies: transactions.completes}
    - expect: silence
    - expect: {that: not has ann->talk.turns(bob)}

- name: A pastime goes on until nobody has more to add
  steps:
    - raise talk.grumble who=ann from=bob
    - wait 30s
    - expect: {rule: transactions.grumble}
    - expect: {who: bob, rule: transactions.grumble_on}
    - expect: {who: ann, rule: transactions.grumble_on}
    - expect: {facts: ann->talk.turns(bob)=5 bob->talk.topic(ann)=decline}

- name: A crossed exchange stalls, and is mended when the asker shifts
  steps:
    - raise talk.ask_about_keys who=ann from=bob
    - wait 3s
    - expect: {rule: transactions.keys}
    - expect: {who: bob, rule: transactions.keys_crossed, that: ann->talk.stalled(bob)}
    - wait 10s
    - expect: {who: ann, rule: transactions.keys_mended}
    - expect: {who: bob, rule: transactions.keys_found, that: not bob->talk.stalled(ann)}

- name: It stays stalled while the asker repeats the question, and the other can mend it too
  steps:
    - event transaction from=ann to=bob topic=rent
    - event transaction from=bob to=ann voice=child addressing=parent
    - event transaction from=ann to=bob
    - expect: {facts: ann->talk.crossings(bob)=2}
    - event transaction from=bob to=ann
    - expect: {that: not ann->talk.stalled(bob)}

- name: A game ends in its pay-off
  steps:
    - raise talk.seek_advice who=ann from=bob
    - wait 21s
    - expect: {rule: transactions.problem}
    - expect: {who: bob, say: Why don't you read for a while?}
    - expect: {who: ann, rule: transactions.yes_but}
    - expect: {rule: transactions.why_dont_you}
    - expect: {rule: transactions.yes_but}
    - expect: {rule: transactions.why_dont_you}
    - expect: {rule: transactions.yes_but}
    - expect: {who: bob, rule: transactions.gives_up}
    - expect: {that: ann->gloating(bob) > 3 and bob->distress > 2}

- name: An answer with nothing beneath it ends the game
  steps:
    - set bob->sees_through_games=true
    - raise talk.seek_advice who=ann from=bob
    - wait 30s
    - expect: {rule: transactions.problem}
    - expect: {rule: transactions.over_to_you}
    - expect: {who: ann, rule: transactions.no_fun, that: ann->gloating == 0}
    - expect: silence
