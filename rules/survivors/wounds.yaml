rules:
  - id: ouch
    on: take_damage
    silence: 50%
    cooldown: 3s
    say:
      - Agh! {#ouch#826bd96d}
      - Ow! {#ouch#fc77b77c}
      - Get off! {#ouch#7c083337}

  - id: badly_hurt
    on: take_damage
    when: hurt
    cooldown: 20s
    say:
      - I can't take much more of that. {#badly_hurt#fd3be7b4}
      - text: Good thing I kept this kit. {#badly_hurt#3144b9e9}
        when: has_medkit
    then: {ask: anyone, on: offer_help}

  - id: dying
    on: take_damage
    when: hurt and dying
    cooldown: 20s
    urgency: 1
    say: It's all going a bit grey. {#dying#e2b410e1}
    then: {ask: anyone, on: offer_help}

  - id: dying_otis
    on: take_damage
    who: otis
    when: hurt and dying
    once: true
    urgency: 1
    say: If I don't make it, someone has to tell the bees. It's the custom. {#dying_otis#fb77176e}

  - id: offer_kit
    on: offer_help
    when: has_medkit
    say: Hold still, {from}. I have a kit. {#offer_kit#f7e2ee36}
    do: {heal: {target: $from}}

  - id: offer_nothing
    on: offer_help
    say: Stay on your feet, {from}. We'll find you something. {#offer_nothing#0a3af129}

  - id: down
    on: go_down
    urgency: 4
    say:
      - I'm down! {#down#c7ff6cbf}
      - A little help here! {#down#aaa0116b}
    then: {ask: anyone, on: go_to_help, at: 0.8s}

  - id: down_alone
    on: go_down
    when: alone
    urgency: 4
    say: Help! ...Right. Nobody left. {#down_alone#12fddeea}

  - id: coming
    on: go_to_help
    urgency: 4
    say: Coming, {from}! {#coming#8f77acba}
    do: {revive: {target: $from}}

  - id: coming_to_repay
    on: go_to_help
    when: saved_by == $from
    urgency: 4
    say: My turn, {from}. Hang on! {#coming_to_repay#f8df48b9}
    do: {revive: {target: $from}}

  - id: revived
    on: revived
    say: Thanks, {from}. I owe you one. {#revived#38dd6bfe}
    remember:
      - saved_by = $from
      - forget grudge($from)

  - id: revived_by_the_shooter
    on: revived
    when: grudge($from) > 0
    say: That makes us even, {from}. Just about. {#revived_by_the_shooter#75afed9a}
    remember:
      - saved_by = $from
      - forget grudge($from)

  - id: healed
    on: healed
    say:
      - Much better. {#healed#7ca26ce8}
      - Good as new. Good as used. {#healed#deb8fea5}

  - id: healed_by_otis
    on: healed
    when: from == otis
    once: true
    steps:
      - Is that honey? {#healed_by_otis#6ab5f311}
      - otis: It's antiseptic. Stop licking it. {#healed_by_otis#5c6cd6a5}

  - id: mourn
    on: see_body
    once: true
    per: $body
    say: Oh, {body}. No. {#mourn#5010612e}

  - id: mourn_rescuer
    on: see_body
    when: saved_by == $body
    once: true
    per: $body
    say: I still owed you one, {body}. {#mourn_rescuer#f788220d}

  - id: mourn_mara
    on: see_body
    who: june
    when: body == mara
    prefer: world.brags > 0
    once: true
    say: You said you could handle it. {#mourn_mara#5ea5ae1d}
