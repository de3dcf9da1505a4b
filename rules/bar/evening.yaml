# Left alone, the bar has an evening of its own. Try it: quip simulate rules/bar --for 6h
practices:
  round:
    on: stand_a_round
    roles: {buyer: doer, server: greta, drinker: witness}
    stages:
      pouring:
        expect:
          server: {pour: {to: $round.buyer, after: 4s}}
      toasting:
        timeout: 15s
        expect:
          drinker:
            toast: {to: $round.buyer, attitude: 0.2 + $attitude($round.buyer) / 2}

patterns:
  # It is half complete for as long as someone owes a round.
  short_arms:
    args: [host, guest]
    lasts: 2h
    events:
      - {id: first, on: toast, from: guest, to: host}
      - {unless: stand_a_round, from: guest}
      - {id: second, on: toast, from: guest, to: host, after: 5m, within: 6h}
      - {unless: stand_a_round, from: guest}

feelings:
  - {id: toasted, on: toast, as: target, feel: {gratitude: 2}}
  - {id: treated, on: pour, as: witness, when: round.role == drinker, attitude: 1, toward: to}
  - {id: not_toasted, on: neglected.round, as: target, when: round.role == buyer, appraise: {good_for_me: -2, praise: -4}}
  - {id: keeps_count, on: noticed.short_arms, when: host == self, attitude: -2, toward: $guest}

rules:
  - on: storylet
    rules:
      - id: bob_has_one
        who: bob
        cooldown: 40m
        fresh: true
        say: [Here's one., Stop me if you've heard this. You can try., "You'll like this, Mort."]
        then: {on: tell_joke}
      - id: stands_a_round
        who: [player, bob, ida]
        cooldown: 4h
        fresh: true
        means: stand_a_round
        say: [Same again all round., "Put your money away. No, really? All right, then, it's on me.", "Line them up, Greta.", I've had a win on the lifeboat raffle. Drinks!]
      - id: squeezes_past
        who: regular
        any: {other: regular}
        when: has ?other
        cooldown: 3h
        say: [Coming through., Mind your backs., Just getting to the crisps.]
        script: 'raise("bump", #{to: get("?other")});'
      - id: drops_a_hint
        any: guest
        when: short_arms(self, ?guest)
        cooldown: 1h
        fresh: true
        say:
          - "That's two you've had off me, {?guest}. Not that I'm counting. Two."
          - "Has anyone seen {?guest}'s wallet? Ever?"
          - "{?guest} was just about to get one in. It's been about to happen since six."

  - {id: pours, on: pour, fresh: true, say: [Four Old Barnacles. Don't breathe on them., "On your slate, {to}. I've had to get a second slate.", Mind. They're lively.]}
  - {id: toasts, on: toast, fresh: true, say: ["To {to}!", "Your health, {to}.", Absent friends., Down the hatch., Fair winds.]}
  - {id: tale_of_short_arms, on: story.short_arms, say: "{guest} drank {host}'s health twice, and it never occurred to {guest} why."}
