rules:
  - id: ouch
    on: take_damage
    silence: 50%
    cooldown: 3s
    say: [{text: Agh!, id: ouch#826bd96d}, {text: Ow!, id: ouch#fc77b77c}, {text: Get off!, id: ouch#7c083337}]

  - id: badly_hurt
    on: take_damage
    when: hurt
    cooldown: 20s
    say:
      - {text: I can't take much more of that., id: badly_hurt#fd3be7b4}
      - id: badly_hurt#3144b9e9
        text: Good thing I kept this kit.
        when: has_medkit
    then: {ask: anyone, on: offer_help}

  - id: dying
    on: take_damage
    when: hurt and dying
    cooldown: 20s
    urgency: 1
    say: {text: It's all going a bit grey., id: dying#e2b410e1}
    then: {ask: anyone, on: offer_help}

  - id: dying_otis
    on: take_damage
    who: otis
    when: hurt and dying
    once: true
    urgency: 1
    say: {text: "If I don't make it, someone has to tell the bees. It's the custom.", id: dying_otis#fb77176e}

  - id: offer_kit
    on: offer_help
    when: has_medkit
    say: {text: "Hold still, {from}. I have a kit.", id: offer_kit#f7e2ee36}
    do: {heal: {target: $from}}

  - id: offer_nothing
    on: offer_help
    say: {text: "Stay on your feet, {from}. We'll find you something.", id: offer_nothing#0a3af129}

  - id: down
    on: go_down
    urgency: 4
    say:
      - {text: I'm down!, id: down#c7ff6cbf}
      - {text: A little help here!, id: down#aaa0116b}
    then: {ask: anyone, on: go_to_help, at: 0.8s}

  - id: down_alone
    on: go_down
    when: alone
    urgency: 4
    say: {text: Help! ...Right. Nobody left., id: down_alone#12fddeea}

  - id: coming
    on: go_to_help
    urgency: 4
    say: {text: "Coming, {from}!", id: coming#8f77acba}
    do: {revive: {target: $from}}

  - id: coming_to_repay
    on: go_to_help
    when: saved_by == $from
    urgency: 4
    say: {text: "My turn, {from}. Hang on!", id: coming_to_repay#f8df48b9}
    do: {revive: {target: $from}}

  - id: revived
    on: revived
    say: {text: "Thanks, {from}. I owe you one.", id: revived#38dd6bfe}
    remember:
      - saved_by = $from
      - forget grudge($from)

  - id: revived_by_the_shooter
    on: revived
    when: grudge($from) > 0
    say: {text: "That makes us even, {from}. Just about.", id: revived_by_the_shooter#75afed9a}
    remember:
      - saved_by = $from
      - forget grudge($from)

  - id: healed
    on: healed
    say: [{text: Much better., id: healed#7ca26ce8}, {text: Good as new. Good as used., id: healed#deb8fea5}]

  - id: healed_by_otis
    on: healed
    when: from == otis
    once: true
    steps:
      - {text: Is that honey?, id: healed_by_otis#6ab5f311}
      - otis: {text: It's antiseptic. Stop licking it., id: healed_by_otis#5c6cd6a5}

  - id: mourn
    on: see_body
    once: true
    per: $body
    say: {text: "Oh, {body}. No.", id: mourn#5010612e}

  - id: mourn_rescuer
    on: see_body
    when: saved_by == $body
    once: true
    per: $body
    say: {text: "I still owed you one, {body}.", id: mourn_rescuer#f788220d}

  - id: mourn_mara
    on: see_body
    who: june
    when: body == mara
    prefer: world.brags > 0
    once: true
    say: {text: You said you could handle it., id: mourn_mara#5ea5ae1d}
