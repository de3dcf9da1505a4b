# Linnet thinks well of everyone. It takes a lot of walking.
rules:
  - who: linnet
    rules:
      - cooldown: 20h
        rules:
          - id: linnet.farms
            on: farm
            say:
              - Excuse me, worms.
              - One row for us, one for the pigeons. They haven't kept to it.
              - {text: I always ask the horse first. Some days it's no., when: horse}
              - {text: It does one good to see it from the horse's side., when: not horse}
          - id: linnet.cleans
            on: home.clean
            say: [I'll dust round the spider. She has a family., The mice and I have divided the pantry.]
          - id: linnet.sits
            on: home.sit_with_spouse
            say:
              - Tell me the one about the drain again. I like to know how it ends.
              - We've never had a cross word. I keep them in a little book.
              - You hold the wool, and I'll agree with you.
          - id: linnet.drinks
            on: leisure.pub
            say:
              - A small cider. Somebody ought to ask the landlord how he is.
              - I only go for the singing. To forgive it.
          - {id: linnet.plays_chess, on: leisure.chess, say: "I find that if nobody takes anything, it lasts longer."}
          - id: linnet.sleeps
            on: sleep
            say: [Bless everyone. I'll do the difficult ones tomorrow., "Good night, all. Yes, all."]
          - id: linnet.hires_out
            on: hire_out
            say:
              - I'm plucking geese for the miller. I've written to the geese.
              - It's honest work. They keep telling me so.

      - id: linnet.cools_off
        on: walk_alone
        when: anger > 2
        bonus: 1
        say:
          - I'm going to go and be angry at some trees.
          - "I shall be at the quarry. If you hear anything, it's the echo."
      - id: linnet.walks_it_off
        on: walk_alone
        cooldown: 8h
        say:
          - {text: I'll just look in a few hollow trees. Not to pry., when: mourning == swarm and not bees}
          - {text: There's a heron on it now. I'll try to be glad for him., when: mourning == flood and not field}
          - {text: I still have a carrot in this pocket., when: has mourning and not horse}
      - id: linnet.brings_soup
        on: bring_soup
        say:
          - "It's nettle, {to}. It takes your mind off things."
          - "You needn't talk, {to}. I've brought soup and enough talk for two."
      - id: linnet.takes_soup
        on: felt.joy
        when: cause == bring_soup
        say: "Oh, {from}. So this is what it's like to be brought it."
      - id: linnet.clears
        on: clear_ground
        say:
          - {text: I've given the rabbits a week's notice., when: cleared == 0}
          - {text: "I'm sorry, thistles. It isn't anything you did.", when: cleared == 1}
          - {text: I have stopped apologising to the thistles., when: cleared == 2}
      - id: linnet.new_field
        on: felt.joy
        when: cause == clear_ground
        say: A whole field. The pigeons will be so relieved.

      - id: linnet.robbed
        on: felt.anger
        when: cause == steal_horse
        say: ["I'm sure you had your reasons, {from}. I hope they chafe.", I am not angry. This spoon was already bent.]
      - id: linnet.outmatched
        on: felt.distress
        when: cause == steal_horse
        say:
          - "She's afraid of buckets, {from}! Oh, he's gone."
          - I'd have lent her. He had only to ask and then bring her back.
      - id: linnet.frightened
        on: felt.fear
        when: cause == menace
        say: ["Would you take some jam instead, {from}?", I see. Thank you for telling me. I may sit down.]
      - id: linnet.defiant
        on: felt.anger
        when: cause == menace
        say: "I knew your mother, {from}. I still have her address."
      - id: linnet.pays
        on: pay_off
        say: "Let's call it a present, {to}. Then neither of us has done anything."
        then: {ask: $to, on: paid}
      - {id: linnet.tracks, on: track_thief, say: "I'm going to find {robbed_by} and be disappointed at close range."}
      - {id: linnet.finds, on: track_thief.found, say: I've taken her back and left a pamphlet.}
      - {id: linnet.sights, on: track_thief.sighted, say: She's up at the camp. I waved. I think she understood.}
      - id: linnet.horse_gone
        on: [felt.distress, felt.anger]
        when: cause in (sell_horse, stake_horse.lost)
        say: Perhaps she's gone to nice people. Nice people who don't ask for papers.
      - {id: linnet.buys, on: buy_horse, say: "I'll have the sad one, please."}
      - id: linnet.obliged
        on: felt.joy
        when: cause == brawl.won and from != self
        say: "I can't approve, {from}. Was it the left or the right that did it?"

      - id: linnet.mourns_field
        on: felt.distress
        when: cause == flood
        say: I suppose the river has to go somewhere. The beans had just come up.
      - id: linnet.mourns_horse
        on: [felt.distress, felt.anger]
        when: cause == colic
        say: "I held her head. It was all I could think of, and it was so heavy."
      - id: linnet.mourns_bees
        on: felt.distress
        when: cause == swarm
        order: in_order
        say: [I told those bees everything. I suppose that's why., Again. And I'd kept it to the weather.]
      - {id: linnet.new_bees, on: felt.joy, when: cause == wild_bees, say: "Oh, do stay. Ow. Yes, I'm pleased too."}

      - id: linnet.challenged
        on: challenged
        say: ["I shan't hit back, {from}, so you'll have to do both parts.", "Is this about something else?"]
      - id: linnet.beaten
        on: felt.anger
        when: cause == brawl.won
        say: ["I forgive you, {from}. Not yet, but I've put it in hand.", That was the other cheek. I'm out of cheeks.]
