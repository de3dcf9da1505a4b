# Tam farms. He counts things, and says less than he means.
rules:
  - who: tam
    rules:
      # A chore is worth a remark once a day at most.
      - cooldown: 20h
        rules:
          - id: tam.ploughs
            on: farm.with_horse
            say: [That field won't turn itself., Up and down. Then up., "Walk on, girl. You know where it is."]
          - id: tam.pushes
            on: farm.with_plough
            say:
              - {text: The horse can have the morning off. One of us should., when: horse and world.time == morning}
              - {text: Corners. She won't do corners., when: horse}
              - {text: I see now what the horse was for., when: not horse}
              - {text: "Same plough. Worse horse.", when: not horse}
          - {id: tam.digs, on: farm.with_shovel, say: [One spadeful at a time., That's a stone. That's its brother.]}
          - {id: tam.cleans, on: home.clean, say: [Half that field's in this kitchen., I'll wash the plate.]}
          - id: tam.drinks
            on: leisure.pub
            say: [A half. I'm not celebrating., I'll go and hear what barley's doing.]
          - id: tam.dates
            on: leisure.date
            say: [I thought I'd show her the new ditch., She says I should talk more. So.]
          - {id: tam.sleeps, on: sleep, say: [That's that one done., Same again tomorrow.]}
          - id: tam.hires_out
            on: hire_out
            say: [Another man's stones. Makes a change., Twenty a day. That's the front half of a horse.]

      - id: tam.walks_it_off
        on: walk_alone
        cooldown: 8h
        say:
          - {text: I'll go and see if it's still a pond., when: mourning == flood and not field}
          - {text: I'll walk the long way. The short way goes past her gate., when: mourning == elopement}
          - {text: Put the oats out again. Habit., when: has mourning and not horse}
          - {text: I'm going to look at a fence., when: anger > 2}
      - {id: tam.courts, on: go_courting, say: ["Is this my good shirt or my other one?", I'll take her a swede.]}
      - {id: tam.accepted, on: go_courting.lucky, say: She said she didn't mind. Those very words.}
      - {id: tam.refused, on: go_courting.alone, say: [Well. The shirt's had an airing., Her father took to me.]}
      - id: tam.brings_soup
        on: bring_soup
        say: ["Made too much, {to}. That's all this is.", "Leek. Bad business, {to}."]
      - id: tam.takes_soup
        on: felt.joy
        when: cause == bring_soup
        say: ["You'll want the pot back, {from}. Thank you.", It's hot. That's something.]
      - id: tam.clears
        on: clear_ground
        say:
          - {text: There's the top acre. It's mostly gorse., when: cleared == 0}
          - {text: That's the gorse out. It was hiding the stones., when: cleared == 1}
          - {text: One more go at it., when: cleared == 2}
      - {id: tam.new_field, on: felt.joy, when: cause == clear_ground, say: It's not the old field. It's a field.}

      - id: tam.robbed
        on: felt.anger
        when: cause == steal_horse
        say:
          - {text: "You'll regret that, {from}.", position: first}
          - "You might have shut the gate, {from}."
      - id: tam.outmatched
        on: felt.distress
        when: cause == steal_horse
        say:
          - "She's gone, then. And it would be {from}."
          - He's left the halter. He'll not manage her without the halter.
      - id: tam.defiant
        on: felt.anger
        when: cause == menace
        say: "Try it, {from}. I've a shovel and a free afternoon."
      - id: tam.frightened
        on: felt.fear
        when: cause == menace
        say: ["No need for that, {from}. We're all neighbours.", She's lame. She hides it well.]
      - {id: tam.pays, on: pay_off, say: "Twenty, {to}. I'll put it down as weather.", then: {ask: $to, on: paid}}
      - id: tam.tracks
        on: track_thief
        say:
          - "She throws her left hind shoe. I could follow that in the dark."
          - "Four hooves and one {robbed_by}, going east."
      - id: tam.finds
        on: track_thief.found
        say: [There you are. You've missed a day's work., "Home, girl. We'll not speak of it."]
      - {id: tam.sights, on: track_thief.sighted, say: Saw her through the trees. Couldn't get near. She's eating.}
      - id: tam.horse_gone
        on: [felt.distress, felt.anger]
        when: cause in (sell_horse, stake_horse.lost)
        say: Over the county line by now. Nobody'll tell them about her feet.
      - {id: tam.buys, on: buy_horse, say: [Forty. For that. Go on then., I'll not name this one.]}
      - {id: tam.delighted, on: felt.joy, when: cause == give_horse, say: Well! Things are looking up.}
      - id: tam.obliged
        on: felt.joy
        when: cause == brawl.won and from != self
        say: "That's my horse, {from}. There'll be potatoes on your step."

      - id: tam.mourns_field
        on: felt.distress
        when: cause == flood
        order: in_order
        say: [Eleven years of stones I picked out of that., I'd only just got it level.]
      - id: tam.mourns_horse
        on: [felt.distress, felt.anger]
        when: cause == colic
        say: She did the whole top end yesterday. Never said a word.
      - {id: tam.jilted, on: felt.distress, when: cause == elopement, say: I'd bought a second chair.}

      - on: brawl
        then: {ask: $to, on: challenged}
        rules:
          - {id: tam.fights_thief, when: quarrel($to) == theft, say: "Horse, {to}. Or teeth."}
          - id: tam.fights_threat
            when: quarrel($to) == menaces
            say: "I've been thinking about what you said, {to}. Hold still."
          - id: tam.fights_back
            when: 'quarrel($to) in (rematch, grudge)'
            say:
              - "I owe you one, {to}. I don't like owing."
              - "It's been on my list, {to}. After the gutters."
              - "Too wet to plough, {to}. So."
      - {id: tam.challenged, on: challenged, say: [Let me put the eggs down., "Will it take long?"]}
      - {id: tam.wins, on: brawl.won, say: Same as with a bullock. It's all in the lean.}
      - {id: tam.loses, on: brawl.lost, say: "Good soil, this. I'd not seen it so close."}
      - {id: tam.beaten, on: felt.anger, when: cause == brawl.won, say: "That's gone in the book, {from}."}
