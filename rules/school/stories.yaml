# What pupils remember of one another, and bring up. `quip simulate rules/school --for 5d` tells the best of these.
patterns:
  # Kindness repaid with spite.
  turncoat:
    args: [victim, traitor]
    lasts: 1d
    interest: 2
    events:
      - {id: kindness, on: [kindly.confide.accepted, kindly.share_lunch.accepted], from: victim, to: traitor}
      - {id: spite, on: rude, from: traitor, to: victim, within: 8h}
      - {unless: apologise.accepted, from: traitor, to: victim}

  # A score that is settled by somebody else.
  avenged:
    args: [victim, bully, champion]
    lasts: 1d
    events:
      - {id: wrong, on: rude, from: bully, to: victim}
      - {unless: apologise, from: bully, to: victim}
      - {id: answer, on: rude.insult.accepted, from: champion, to: bully, within: 2h, when: friend(?victim)}

  made_up:
    args: [offender, forgiver]
    lasts: 1d
    events:
      - {id: wrong, on: rude, from: offender, to: forgiver}
      - {id: sorry, on: apologise.accepted, from: offender, to: forgiver, within: 1d}
      - {unless: rude, from: offender, to: forgiver}
      - {id: lunch, on: kindly.share_lunch.accepted, from: offender, to: forgiver, within: 1d}

  rebound:
    args: [dumped, old_flame, new_flame]
    lasts: 2d
    interest: 3
    events:
      - {id: ending, on: break_up, from: old_flame, to: dumped}
      - {id: beginning, on: romantic.ask_out.accepted, from: dumped, to: new_flame, within: 1d}

  second_try:
    args: [suitor, beloved]
    lasts: 2d
    interest: 2
    events:
      - {id: refusal, on: romantic.ask_out.refused, from: suitor, to: beloved}
      - {id: consent, on: romantic.ask_out.accepted, from: suitor, to: beloved, after: 1h, within: 3d}

# These are the turns that last, so they move the resting points.
feelings:
  - id: will_not_forget_that
    on: noticed.turncoat
    when: victim == self
    remember: ['attitude.rest($traitor) -= 1', 'trust.rest($traitor) -= 3']
  - id: owes_them_one
    on: noticed.avenged
    when: victim == self and attitude.rest($champion) < 6
    remember: ['attitude.rest($champion) += 1', 'trust($champion) += 2']
  - id: starts_afresh
    on: noticed.made_up
    when: forgiver == self and attitude.rest($offender) < 3
    remember: attitude.rest($offender) += 2

facts:
  hours_since_spite: {type: number, args: other, formula: 'max(1, round($turncoat.spite.age(self, ?other) / 3600))'}

rules:
  - fresh: true
    bonus: 2
    rules:
      - id: after_all_that
        on: [rude.insult.accepted, rude.insult.refused]
        when: turncoat(self, $from) and turncoat.spite.age(self, $from) < 10
        say:
          - I sat with you, {from}. Today.
          - So that's what you do with what I tell you.
          - And I gave you my chips.
      - id: brings_it_up
        on: [kindly.compliment.refused, kindly.share_lunch.refused, kindly.study.refused, showy.joke.refused]
        when: turncoat(self, $from)
        say:
          - "It's been {hours_since_spite($from), plural, one {an hour} other {# hours}}, {from}. I've been counting."
          - Was that before or after you turned on me?
          - I remember the last time that we were friends.
      - id: trusts_them_for_now
        on: kindly.confide
        when: turncoat.progress(self, $to) == 1 and to->catty
        say: This stays between us, {to}. It does stay between us?
      - id: thanks_a_champion
        on: [kindly.compliment, kindly.share_lunch]
        when: avenged(self, anyone, $to)
        say:
          - I heard what you said to {avenged.bully(self, anyone, $to)}. I've been saying it to myself all day.
          - You didn't have to take on {avenged.bully(self, anyone, $to)}. Have my pudding.
      - id: warns_of_a_turncoat
        on: kindly.confide
        any: [victim, traitor]
        when: turncoat(?victim, ?traitor) and ?victim != $to and ?traitor != $to
        say:
          - Don't tell {?traitor} anything. Ask {?victim} how that goes.
          - One minute {?traitor}'s having lunch with {?victim}, and the next... You saw.
      - id: needles_a_rebound
        on: rude.insult
        when: rebound($to)
        say: Does {rebound.new_flame($to)} know that you were only just handed back by {rebound.old_flame($to)}?
      - id: asks_again
        on: romantic.ask_out
        when: second_try.progress(self, $to) == 1
        say:
          - I know what you said, {to}. I've been working on the question.
          - It's me again. It's the same question, but I've had a haircut.

  # How each story is told afterwards.
  - {id: tale_of_a_turncoat, on: story.turncoat, say: "{victim} took {traitor} for a friend, and found out otherwise the same day."}
  - {id: tale_of_a_champion, on: story.avenged, say: "{bully} picked on {victim}, and had forgotten about {champion}."}
  - {id: tale_of_a_truce, on: story.made_up, say: "{offender} was foul to {forgiver}, said so, and was allowed back to the table."}
  - {id: tale_of_a_rebound, on: story.rebound, say: "{old_flame} finished with {dumped}, who grieved for as long as it took to find {new_flame}."}
  - {id: tale_of_a_trier, on: story.second_try, say: "{beloved} told {suitor} no, and it turned out to mean not yet."}
