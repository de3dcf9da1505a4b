# Grub thinks that everyone else started it. He is fond of one living thing.
rules:
  - who: grub
    rules:
      - cooldown: 20h
        rules:
          - id: grub.farms
            on: farm
            say:
              - Right, turnips. You've had your warning.
              - Tam's side gets more sun. He does it on purpose.
              - {text: "Come on, Duchess. You can lie in the furrow and supervise.", when: dog == old}
              - {text: "Drop it. Drop it. That's the seed, you article.", when: dog == pup}
              - {text: "Doing a horse's job. Go on, somebody laugh.", when: not horse}
          - id: grub.cleans
            on: home.clean
            say: ["Who left this here? I live alone and I still want to know.", It's not dirt. It's mine.]
          - id: grub.drinks
            on: leisure.pub
            say: [Somebody had better be in my seat., I'm not barred. It was a suggestion.]
          - {id: grub.plays_chess, on: leisure.chess, say: The horse goes where I say it goes.}
          - {id: grub.dates, on: leisure.date, say: I've washed. Nobody make anything of it.}
          - id: grub.sleeps
            on: sleep
            say:
              - And the owl can shut up.
              - {text: "Shift over, Duchess. No? All right. I'll have the edge.", when: dog == old}
              - {text: Too much room in this bed., when: dog == none}
              - {text: "You're in the basket. I mean it. Just tonight, then.", when: dog == pup}
          - id: grub.hires_out
            on: hire_out
            say: [Got to say please to a foreman. Me., I'll lift it. I won't be pleasant.]
          - {id: grub.patches_up, on: poultice, say: It doesn't hurt. I like the smell.}

      - id: grub.walks_it_off
        on: walk_alone
        cooldown: 8h
        say:
          - {text: It's the time she went out. I'm just going anyway., when: mourning == old_age}
          - {text: I'm off to throw rocks at that river., when: mourning == flood}
          - {text: Never liked walking with her. She dawdled., when: mourning == elopement}
      - id: grub.courts
        on: go_courting
        say: [I've got flowers. Never mind whose., Somebody's going to like me tonight.]
      - {id: grub.accepted, on: go_courting.lucky, say: "She said yes. What's she after?"}
      - id: grub.refused
        on: go_courting.alone
        say: [Didn't want her anyway. Or her sister., I'm keeping the flowers.]
      - {id: grub.brings_soup, on: bring_soup, say: "It's soup, {to}. Tell anyone and I'll have it back."}
      - id: grub.takes_soup
        on: felt.joy
        when: cause == bring_soup
        say: [Needs salt. Leave the pot., It's the onions doing that. Go away.]
      - id: grub.clears
        on: clear_ground
        say:
          - {text: "Which of you stumps wants it first?", when: cleared == 0}
          - {text: "Still here, are you, bramble?", when: cleared == 1}
          - {text: One rock left. I've been saving him., when: cleared == 2}
      - {id: grub.new_field, on: felt.joy, when: cause == clear_ground, say: Uphill. Let's see the river try that.}

      - id: grub.robbed
        on: felt.anger
        when: cause == steal_horse
        say: ["Oh, good. Oh, {from}, I've been wanting a reason.", That's my horse! I take things off people!]
      - id: grub.outmatched
        on: felt.distress
        when: cause == steal_horse
        say: ["It's not right, picking on someone smaller.", I let him have her. Everyone saw. I let him.]
      - id: grub.defiant
        on: felt.anger
        when: cause == menace
        say: "Say it again, {from}. Stand on something, so I can hear."
      - id: grub.frightened
        on: felt.fear
        when: cause == menace
        say: [Tam's is a better horse. I could show you where., "Ha. Good one, {from}. Sir."]
      - {id: grub.pays, on: pay_off, say: "It's a loan, {to}. No hurry.", then: {ask: $to, on: paid}}
      - {id: grub.tracks, on: track_thief, say: "I can smell you, {robbed_by}. Everyone can."}
      - {id: grub.finds, on: track_thief.found, say: And you can stop looking like you enjoyed it.}
      - {id: grub.sights, on: track_thief.sighted, say: Found her. I'm leaving her there for now. It's tactics.}
      - id: grub.horse_gone
        on: [felt.distress, felt.anger]
        when: cause in (sell_horse, stake_horse.lost)
        say: Some stranger's got her. She'll be biting him now. That was our thing.
      - {id: grub.buys, on: buy_horse, say: Show me the one nobody else can get near.}
      - id: grub.obliged
        on: felt.joy
        when: cause == brawl.won and from != self
        say: "I was just about to do that, {from}."

      - id: grub.mourns_field
        on: felt.distress
        when: cause == flood
        say: There's a duck on my turnips. Look at him. Not even sorry.
      - id: grub.mourns_horse
        on: [felt.distress, felt.anger]
        when: cause == colic
        say: Get up. I'm not asking. Please get up.
      - id: grub.mourns_dog
        on: felt.distress
        when: cause == old_age
        say: She's only asleep. First one to say different gets hit.
      - id: grub.jilted
        on: felt.distress
        when: cause == elopement
        say: She left a note. She knows I'd have to ask someone to read it.
      - id: grub.adopted
        on: felt.joy
        when: cause == stray
        say: You're not stopping. Eat that. You're not stopping. Mind the step.

      - on: brawl
        then: {ask: $to, on: challenged}
        rules:
          - id: grub.fights_thief
            when: quarrel($to) == theft
            say:
              - "Come here, {to}. Bring the horse, she'll want to watch."
              - "Four legs you took, {to}. You've only two to pay with."
          - {id: grub.fights_threat, when: quarrel($to) == menaces, say: "About my stable, {to}."}
          - {id: grub.fights_again, when: quarrel($to) == rematch, say: "Last time didn't count, {to}. I was chewing."}
          - id: grub.fights_grudge
            when: quarrel($to) == grudge
            say: "I've forgotten what you did, {to}, but I'm not having it."
          - id: grub.fights_for_fun
            when: quarrel($to) == sport
            say:
              - "You. {to}. What are you looking at?"
              - "That's my bit of road, {to}."
              - "Was that you whistling, {to}? Well, it was somebody."
      - {id: grub.challenged, on: challenged, say: [At last. Some manners., You all saw who started it.]}
      - id: grub.wins
        on: brawl.won
        say: [And let that be a lesson. I don't care what in., "I feel better. Don't you feel better?"]
      - {id: grub.loses, on: brawl.lost, say: [I slipped., I'm lying down because I want to.]}
      - {id: grub.beaten, on: felt.anger, when: cause == brawl.won, say: "I wasn't ready, {from}!"}
