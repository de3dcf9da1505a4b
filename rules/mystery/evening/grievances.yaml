# Six to eight. Mr Crale does his rounds, and leaves four people with a reason to wish him ill.
facts:
  grievance: {kind: wrong, hidden: true, note: what Mr Crale did to someone last night}
  calls_paid: {type: number, default: 0}
  has_called_on: {type: flag, args: tenant}

events: [confide]

actions:
  squeeze.rent:
    <<: &call
      who: crale
      args: {to: suspect}
      when: not has_called_on(?to)
      needs: place == $?to->home
      duration: 1s
    remember: ['?to->grievance = rent', '?to->debts *= 2', has_called_on(?to) = true, calls_paid += 1]
  squeeze.notice:
    <<: *call
    remember: ['?to->grievance = notice', has_called_on(?to) = true, calls_paid += 1]
  squeeze.insult:
    <<: *call
    remember: ['?to->grievance = insult', has_called_on(?to) = true, calls_paid += 1]

goals:
  do_the_rounds:
    who: crale
    when: world.hour in 6..7 and calls_paid < 4
    choose: influence
    perform: [squeeze.rent, squeeze.notice, squeeze.insult]
    again: 1s

influences:
  # Every tenant and every unkindness is as good as the next to him, so the seed picks.
  - {id: enjoys_his_rounds, on: squeeze, weight: 1}

feelings:
  - {id: resents_the_rent, on: squeeze.rent, as: target, appraise: {good_for_me: -4, praise: -4}}
  - {id: resents_the_notice, on: squeeze.notice, as: target, appraise: {good_for_me: -9, praise: -7}}
  - {id: resents_the_insult, on: squeeze.insult, as: target, appraise: {good_for_me: -6, praise: -10}}

  # Each tells their pal on the way home, and from there it is gossip.
  - id: confides_the_grievance
    on: strike
    when: world.hour == 14 and has grievance
    script: 'raise("confide", #{to: get("pal"), spoken: true, grievance: get("grievance")})'
