# The accusation, and then what really happened. Tansy tells that from the patterns that the evening completed.
facts:
  world.accused: {type: character, note: whom the inspector has accused}
  world.proofs: {type: number, default: 0}
  world.claim: {type: text, note: what the inspector has just answered}

patterns:
  theft:
    args: thief
    interest: 10
    events:
      - {id: wrong, on: squeeze, from: crale, to: thief, keep: place}
      - {id: loan, on: borrow, from: thief, keep: place}
      - {id: entry, on: break_in, from: thief}
      - {on: take_goose, from: thief}
      - {id: hiding, on: stash, from: thief, keep: place}
  false_alibi:
    args: [liar, friend]
    events:
      - {on: [slip_away, take_goose], from: liar}
      - {on: ask_for_alibi.accepted, from: liar, to: friend}
  let_down:
    args: [liar, friend]
    events:
      - {on: take_goose, from: liar}
      - {on: ask_for_alibi.refused, from: liar, to: friend}
  night_off:
    args: sneak
    events:
      - {on: slip_away, from: sneak}
      - {on: spend_ten_oclock, from: sneak}

rules:
  - id: names_the_thief
    steps:
      - choices:
          - {text: I accuse Mrs Bunce., remember: world.accused = bunce}
          - {text: I accuse Gideon., remember: world.accused = gideon}
          - {text: I accuse Mr Quill., remember: world.accused = quill}
          - {text: I accuse Miss Finch., remember: world.accused = finch}
          - {text: I accuse Major Pomfret., remember: world.accused = pomfret}
          - {text: I accuse Jem., remember: world.accused = jem}
          - text: Not yet.
            steps: [{tansy: Very wise. I've only the one pair of handcuffs.}, return: true]
      - tansy: I'll ring the bell and fetch everybody to the fairground. I've always wanted to.
      - call: gathers_everyone
      - {ask: $world.accused, on: stand_accused, facts: {from: inspector}}
      - goto: tells_the_truth

  - id: gathers_everyone
    remember: world.engaged = $world.accused
    script: |
      for who in cast("suspect") + ["crale", "gander", "inspector"] {
        set(`${who}->place`, "fairground");
        set(`${who}->off.mind`, true);
      }

  - id: stands_accused
    on: stand_accused
    urgency: 3
    steps:
      - call: TheCase
      - if: not took_goose
        steps:
          - remember: world.verdict = mistaken
          - call: {on: protest_innocence}
          - goto: Mistaken
      - if: world.proofs < 3
        steps:
          - remember: world.verdict = unproved
          - call: {on: brazen_it_out}
          - goto: Unproved
      - remember: world.verdict = confessed
      - call: {on: confess}
      - goto: Confessed

  - id: tells_the_truth
    who: tansy
    steps:
      - Here's how it really went. I had it all by teatime, from one and another.
      - call: {on: tell.wrong}
      - At eight, {world.theft.thief} picked up {world.way_in}, and went to wait in the manor laurels.
      - call: {on: tell.entry}
      - At eleven the goose went into a sack at {world.theft.hiding.place}, where somebody else would get the blame.
      - call: {on: tell.alibi}
      - call: {on: tell.aside}
      - call: {on: tell.aside}
      - call: {on: tell.aside}
      - call: {on: tell.aside}
      - call: {on: tell.your_part}
      - call: {on: tell.your_part}
      - call: {on: tell.last_word}
      - do: {end_game: {verdict: $world.verdict}}

  - who: tansy
    rules:
      - on: tell.wrong
        rules:
          - id: tells.rent
            when: world.theft.wrong.on == "squeeze.rent"
            say: It began at {world.theft.wrong.place}, when Mr Crale doubled the rent on {world.theft.thief}, and stayed for tea.
          - id: tells.notice
            when: world.theft.wrong.on == "squeeze.notice"
            say: It began at {world.theft.wrong.place}, when Mr Crale gave {world.theft.thief} a month to get out, and marked the day on the calendar.
          - id: tells.insult
            when: world.theft.wrong.on == "squeeze.insult"
            say: It began at {world.theft.wrong.place}, when Mr Crale told {world.theft.thief} a few home truths, with the door open.

      - on: tell.entry
        rules:
          - id: tells.ladder
            when: world.theft.entry.on == "break_in.ladder"
            say: At ten it was up the wall, in at the landing, and down again with nine pounds of silver.
          - id: tells.crowbar
            when: world.theft.entry.on == "break_in.crowbar"
            say: At ten the scullery door went, on the last stroke of the clock, so that nobody would hear.
          - id: tells.keys
            when: world.theft.entry.on == "break_in.keys"
            say: At ten it was in at the front door, at the nineteenth key, with feet wiped.

      - on: tell.alibi
        rules:
          - {id: tells.no_alibi, say: "After that there was nothing to do but go to bed, and practise looking surprised."}
          - id: tells.false_alibi
            when: world.false_alibi($world.theft.thief)
            say: At midnight, {world.false_alibi.friend($world.theft.thief)} agreed to say that they'd been together, and never asked why.
          - id: tells.let_down
            when: world.let_down($world.theft.thief)
            say: At midnight, {world.let_down.friend($world.theft.thief)} was asked for an alibi and said no, but never told on a friend.

      - on: tell.aside
        once: true
        rules:
          - id: tells.bunce_night
            priority: 1
            when: world.night_off(bunce)
            say: Mrs Bunce was at the school the whole time, getting the better of the letter K.
          - id: tells.gideon_night
            priority: 1
            when: world.night_off(gideon)
            say: Gideon was at the pond the whole time, looking for a rhyme for silver. There isn't one.
          - id: tells.quill_night
            priority: 1
            when: world.night_off(quill)
            say: The vicar was behind the forge the whole time, sitting on his motorcycle and making the noise.
          - id: tells.finch_night
            priority: 1
            when: world.night_off(finch)
            say: Miss Finch was on the Major's telephone the whole time, tipping a horse. It won.
          - id: tells.pomfret_night
            priority: 1
            when: world.night_off(pomfret)
            say: The Major was on the roundabout the whole time. He only fell off twice.
          - {id: tells.jem_night, priority: 1, when: world.night_off(jem), say: "Jem was in the spinney the whole time, winding a fox."}
          - id: tells.needless_lie
            any: {liar: suspect}
            when: world.false_alibi(?liar) and world.night_off(?liar)
            say: And {world.false_alibi.friend(?liar)} lied for {?liar}, who hadn't even done anything. That's friendship.

      - on: tell.your_part
        once: true
        any: {villager: suspect}
        rules:
          - id: tells.whispering
            when: world.whispering(?villager)
            say: That story about {?villager} was your own work, Inspector. It's reached the next village now, with a horse in it.
          - id: tells.slur
            when: world.slur(?villager)
            say: You never did say sorry to {?villager}. It'll be remembered. We've not much else on.
          - id: tells.cold_shoulder
            when: world.cold_shoulder(?villager)
            say: You cut {?villager} dead, by the way. Don't expect a Christmas card.
          - id: tells.good_turn
            when: world.good_turn(?villager)
            say: "{?villager} has told everyone how you brought that {?villager->keepsake} back. Twice."

      - on: tell.last_word
        rules:
          - id: tells.end_confessed
            when: world.verdict == confessed
            say: The fair opened on time, and the gander won. Come back next year, Inspector. Somebody's bound to do something.
          - id: tells.end_unproved
            when: world.verdict == unproved
            say: So you were right, and nobody can ever say so. That's police work, my mum says.
          - id: tells.end_mistaken
            when: world.verdict == mistaken
            say: I've put in my report that the light was bad. Your bus goes at ten past.
