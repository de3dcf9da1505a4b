# Greeting, greeting back, thanking and taking leave.
# The game says when one character comes upon another (`encounter`), does them a good turn (`give`, `help`)
# or is about to go (`leave`). Characters answer with `greet.wave`, `greet.nod`, `greet.handshake`, `thank` and `farewell`.
pack: manners
use: [occ, perception]

# The last two come of any expectations that a project adds.
events: [encounter, give, help, leave, met.give, met.help]

facts:
  greeted: {type: flag, args: other}
  greeted_by: {type: flag, args: other}
  about_to_greet: {type: flag, args: other}
  manners.snubbed_by: {type: flag, args: other}
  took_leave: {type: flag, args: other}
  within_reach: {type: flag, args: other, formula: 'zone(?other) in ("intimate", "personal")'}

norms:
  # A warm greeting to someone you dislike is a chore, so it becomes a nod, and then nothing.
  - id: manners.greet
    on: [encounter, greet]
    as: target
    when: has from and not greeted($from) and not about_to_greet($from)
    remember: about_to_greet($from) = true for 2s
    suggest:
      greet.handshake: {when: within_reach($from), attitude: 1.2, feel: {joy: 0.3 * $attitude($from)}}
      greet.wave: {attitude: 1, feel: {joy: 0.3 * $attitude($from)}}
      greet.nod: {attitude: 0.5, feel: {joy: 0.1 * $attitude($from)}}

  - id: manners.await_greeting
    on: greet
    as: doer
    when: has to and not greeted_by($to)
    expect:
      greet.wave: {of: to, timeout: 3s, feel: {joy: 2}}
      greet.nod: {of: to, timeout: 3s, feel: {joy: 1}}
      greet.handshake: {of: to, timeout: 6s, feel: {joy: 4}}
      # Any other way of greeting is as good as a nod.
      greet: {of: to, timeout: 3s, feel: {joy: 1}}

  # Nobody greets the same person twice in five minutes.
  - id: manners.have_greeted
    on: greet
    as: doer
    when: has to
    remember: greeted($to) = true for 5m

  - id: manners.was_greeted
    on: [greet, met.greet]
    as: target
    when: has from
    remember: greeted_by($from) = true for 5m

  - id: manners.greeted_back
    on: met.greet
    attitude: 0.5

  - id: manners.snubbed
    on: unmet.greet
    attitude: -1
    remember: manners.snubbed_by($from) = true for 1m

  # A greeting that comes after one had given up on it shows that no snub was meant.
  - id: manners.greeted_late
    on: greet
    as: target
    when: manners.snubbed_by($from)
    attitude: 1
    remember: [forget manners.snubbed_by($from), forget anger($from)]

  - id: manners.thank
    on: [give, help, met.give, met.help]
    as: target
    when: has from
    suggest:
      thank: {attitude: 1, feel: {joy: 0.25 * $attitude($from)}}

  - id: manners.thanked
    on: thank
    as: target
    attitude: 0.5

  - id: manners.take_leave
    on: leave
    as: doer
    when: has to and not took_leave($to)
    suggest:
      farewell: {attitude: 1, feel: {joy: 0.25 * $attitude($to)}}

  - id: manners.see_off
    on: farewell
    as: target
    when: has from and not took_leave($from)
    suggest:
      farewell: {attitude: 1, feel: {joy: 0.25 * $attitude($from)}}

  - id: manners.have_taken_leave
    on: farewell
    as: doer
    when: has to
    remember: took_leave($to) = true for 1m

  # The rules above are about `to`, who is the first target. These do the same for the rest of a group.
  - id: manners.await_greetings_from_the_rest
    on: greet
    as: doer
    each: other
    when: targeted.several and targeted(?other) and ?other != $to and not greeted_by(?other)
    expect:
      greet.wave: {of: '?other', timeout: 3s, feel: {joy: 2}}
      greet.nod: {of: '?other', timeout: 3s, feel: {joy: 1}}
      greet.handshake: {of: '?other', timeout: 6s, feel: {joy: 4}}
      greet: {of: '?other', timeout: 3s, feel: {joy: 1}}

  - id: manners.have_greeted_the_rest
    on: greet
    as: doer
    each: other
    when: targeted.several and targeted(?other) and ?other != $to
    remember: greeted(?other) = true for 5m

  - id: manners.take_leave_of_the_rest
    on: leave
    as: doer
    each: other
    when: targeted.several and targeted(?other) and ?other != $to and not took_leave(?other)
    suggest:
      farewell: {to: '?other', attitude: 1, feel: {joy: 0.25 * $attitude(?other)}}

  - id: manners.have_taken_leave_of_the_rest
    on: farewell
    as: doer
    each: other
    when: targeted.several and targeted(?other) and ?other != $to
    remember: took_leave(?other) = true for 1m
