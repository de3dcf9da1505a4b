rules:
  - id: ouch
    on: take_damage
    silence: 50%
    cooldown: 3s
    say: [Agh!, Ow!, Get off!]

  - id: badly_hurt
    on: take_damage
    when: hurt
    cooldown: 20s
    say:
      - I can't take much more of that.
      - text: Good thing I kept this kit.
        when: has_medkit
    then: {ask: anyone, on: offer_help}

  - id: dying
    on: take_damage
    when: hurt and dying
    cooldown: 20s
    urgency: 1
    say: It's all going a bit grey.
    then: {ask: anyone, on: offer_help}

  - id: dying_otis
    on: take_damage
    who: otis
    when: hurt and dying
    once: true
    urgency: 1
    say: If I don't make it, someone has to tell the bees. It's the custom.

  - id: offer_kit
    on: offer_help
    when: has_medkit
    say: Hold still, {from}. I have a kit.
    do: {heal: {target: $from}}

  - id: offer_nothing
    on: offer_help
    say: Stay on your feet, {from}. We'll find you something.

  - id: down
    on: go_down
    urgency: 4
    say:
      - I'm down!
      - A little help here!
    then: {ask: anyone, on: go_to_help, at: 0.8s}

  - id: down_alone
    on: go_down
    when: alone
    urgency: 4
    say: Help! ...Right. Nobody left.

  - id: coming
    on: go_to_help
    urgency: 4
    say: Coming, {from}!
    do: {revive: {target: $from}}

  - id: coming_to_repay
    on: go_to_help
    when: saved_by == $from
    urgency: 4
    say: My turn, {from}. Hang on!
    do: {revive: {target: $from}}

  - id: revived
    on: revived
    say: Thanks, {from}. I owe you one.
    remember:
      - saved_by = $from
      - forget grudge($from)

  - id: revived_by_the_shooter
    on: revived
    when: grudge($from) > 0
    say: That makes us even, {from}. Just about.
    remember:
      - saved_by = $from
      - forget grudge($from)

  - id: healed
    on: healed
    say: [Much better., Good as new. Good as used.]

  - id: healed_by_otis
    on: healed
    when: from == otis
    once: true
    steps:
      - Is that honey?
      - otis: It's antiseptic. Stop licking it.

  - id: mourn
    on: see_body
    once: true
    per: $body
    say: Oh, {body}. No.

  - id: mourn_rescuer
    on: see_body
    when: saved_by == $body
    once: true
    per: $body
    say: I still owed you one, {body}.

  - id: mourn_mara
    on: see_body
    who: june
    when: body == mara
    prefer: world.brags > 0
    once: true
    say: You said you could handle it.
