# Looking round wherever the inspector is. Tansy does the talking.
facts:
  world.found_something: flag
  left_signs: {type: flag, formula: is_sneaking and not is_tidy}

events: [search]
allow: no-fallback # Only Tansy is asked.

conditions:
  is_at_the_goose: inspector->place == $world.goose_at and not world.has_goose

rules:
  - id: searches
    on: search
    who: tansy
    urgency: 1
    resume: true
    remember: [world.engaged = self, forget world.found_something]
    steps:
      - call: {on: look_round}
      - call: {on: find}
      - call: {on: find}
      - call: {on: turn_over}
      - {call: {on: find_nothing}, when: not world.found_something}
      - goto: leaves_off

  - on: look_round
    who: tansy
    once: true
    rules:
      - {id: looks_round.church, when: inspector->place == church, say: "Hymn books, hassocks, and a collection box with a button in it."}
      - id: looks_round.manor
        when: inspector->place == manor
        say: Here's the cabinet. There's a clean patch in the dust, the shape of a goose.
      - id: looks_round.lodge
        when: inspector->place == lodge
        say: One tiger skin with a Harrods label. And the only telephone in the village.
      - id: looks_round.school
        when: inspector->place == school
        say: That was my desk. I don't know who carved that. It's a common sort of word.
      - {id: looks_round.fairground, when: inspector->place == fairground, say: "Bunting, coconuts, roundabout. Everything but the prize."}
      - {id: looks_round.inn, when: inspector->place == inn, say: Forty holes in the wall and three in the dartboard. It was a close match.}
      - id: looks_round.spinney
        when: inspector->place == spinney
        say: Don't tread there. Or there. Best put your feet where I put mine.
      - {id: looks_round.pond, when: inspector->place == pond, say: "I could drag it, but we only ever get the same bicycle."}
      - {id: looks_round.forge, when: inspector->place == forge, say: "Horseshoes, all the way up. You'd think he'd have had more luck."}

  - on: find
    who: tansy
    once: true
    remember: world.found_something = true
    rules:
      # How the thief got in.
      - when: inspector->place == manor
        priority: 2
        remember: world.knows_way_in = true
        rules:
          - id: finds.ladder_marks
            when: world.way_in == ladder
            steps:
              - Two square holes in the flower bed, right under the landing window.
              - Only one ladder here is that long. Whoever it was had [b]the church ladder[/b].
          - id: finds.crowbar_marks
            when: world.way_in == crowbar
            steps:
              - The scullery door's been levered open, and there's soot in the splinters.
              - I know that notch. Whoever it was had [b]the forge crowbar[/b].
          - id: finds.no_marks
            when: world.way_in == keys
            steps:
              - Nothing forced. They let themselves in, and locked up after, which is manners.
              - There's a spare to every door in the village behind the bar. Whoever it was had [b]the inn's spare keys[/b].

      # What people have lost.
      - rules:
          - id: finds.primer
            when: inspector->place == $bunce->lost_at
            remember: bunce->case.keepsake_is = found
            say: An alphabet book, with a beer ring on it. That's Mrs Bunce's. It's been here days, but she'd be glad of it back.
          - id: finds.pencil
            when: inspector->place == $gideon->lost_at
            remember: gideon->case.keepsake_is = found
            say: A silver pencil, chewed nearly through. Only Gideon has the jaw for that. He's been hunting for it all week.
          - id: finds.goggles
            when: inspector->place == $quill->lost_at
            remember: quill->case.keepsake_is = found
            say: Goggles, with a name tape. "Rev. A. Quill." There's a spider living in them. You could take them back to him.
          - id: finds.pocketbook
            when: inspector->place == $finch->lost_at
            remember: finch->case.keepsake_is = found
            say: A little red book, all fractions, gone damp. That's Miss Finch's writing. Hand it in and you might get a star.
          - id: finds.spur
            when: inspector->place == $pomfret->lost_at
            remember: pomfret->case.keepsake_is = found
            say: One spur, never used. The Major's been jingling on one side since Sunday. He'd thank you for it.
          - id: finds.bottle
            when: inspector->place == $jem->lost_at
            remember: jem->case.keepsake_is = found
            say: A baby's bottle, mended with snare wire. That's Jem's knot. He's no baby that I know of, but he'll want it.

      # A secret that someone has owned up to is real. The question is whether it was last night.
      - when: bunce->case.has_owned_up and inspector->place == $bunce->haunt and not has bunce->case.haunt_showed
        rules:
          - id: finds.bunce_was_here
            when: bunce->left_signs
            remember: bunce->case.haunt_showed = signs
            say: A to M on the blackboard, with the J backwards. It's wiped every teatime, so Mrs Bunce was here last night.
          - id: finds.no_sign_of_bunce
            when: not bunce->left_signs
            remember: bunce->case.haunt_showed = nothing
            say: The blackboard's clean. Either Mrs Bunce wiped it after her, or it wasn't last night that she came.
      - when: gideon->case.has_owned_up and inspector->place == $gideon->haunt and not has gideon->case.haunt_showed
        rules:
          - id: finds.gideon_was_here
            when: gideon->left_signs
            remember: gideon->case.haunt_showed = signs
            say: Balls of paper in the reeds. "Moon, spoon, June, prune." They're dry, and it rained till nine. Gideon was here.
          - id: finds.no_sign_of_gideon
            when: not gideon->left_signs
            remember: gideon->case.haunt_showed = nothing
            say: Not a scrap of poetry. Either Gideon took it all home, or it wasn't last night that he came.
      - when: quill->case.has_owned_up and inspector->place == $quill->haunt and not has quill->case.haunt_showed
        rules:
          - id: finds.quill_was_here
            when: quill->left_signs
            remember: quill->case.haunt_showed = signs
            say: There's the motorcycle, and the oil's still wet. He's wiped his hands on today's sermon. The vicar was here all right.
          - id: finds.no_sign_of_quill
            when: not quill->left_signs
            remember: quill->case.haunt_showed = nothing
            say: There's the motorcycle, under a sheet. Either the vicar cleans up beautifully, or it wasn't last night that he came.
      - when: finch->case.has_owned_up and inspector->place == $finch->haunt and not has finch->case.haunt_showed
        rules:
          - id: finds.finch_was_here
            when: finch->left_signs
            remember: finch->case.haunt_showed = signs
            say: Today's runners, on the pad by the telephone, with the horses' spelling corrected. Miss Finch was here.
          - id: finds.no_sign_of_finch
            when: not finch->left_signs
            remember: finch->case.haunt_showed = nothing
            say: Nothing on the telephone pad. Either Miss Finch tore off the page, or it wasn't last night that she came.
      - when: pomfret->case.has_owned_up and inspector->place == $pomfret->haunt and not has pomfret->case.haunt_showed
        rules:
          - id: finds.pomfret_was_here
            when: pomfret->left_signs
            remember: pomfret->case.haunt_showed = signs
            say: Someone's tied a cushion to the wooden horse, and left it a sugar lump. It's not even damp. The Major was here.
          - id: finds.no_sign_of_pomfret
            when: not pomfret->left_signs
            remember: pomfret->case.haunt_showed = nothing
            say: The wooden horse is all laced up in its cover. Either the Major put it to bed, or it wasn't last night that he came.
      - when: jem->case.has_owned_up and inspector->place == $jem->haunt and not has jem->case.haunt_showed
        rules:
          - id: finds.jem_was_here
            when: jem->left_signs
            remember: jem->case.haunt_showed = signs
            say: Three cubs, round as puddings, asleep in last night's evening paper. Jem was here. Oh, look at their feet.
          - id: finds.no_sign_of_jem
            when: not jem->left_signs
            remember: jem->case.haunt_showed = nothing
            say: Three cubs, and they're not saying. Either Jem cleared up after them, or it wasn't at ten that he fed them.

  # Nobody's home is turned over without a reason: a prowler there, or someone rushing to it.
  - id: turns_a_home_over
    on: turn_over
    who: tansy
    any: {resident: suspect}
    when: inspector->place == $?resident->home and ?resident->case.is_worth_a_search and not world.has_goose
    remember: [world.found_something = true, '?resident->case.home_was_turned_over = true']
    steps:
      - "Right. We've a reason, so I'll have this place inside out. Hold my helmet."
      - if: is_at_the_goose
        steps:
          - call: {on: find_the_goose}
          - remember: world.has_goose = true
          - call: {on: find_the_trace}
        else:
          - No goose. I've put most of it back.

  - on: find_the_goose
    who: tansy
    rules:
      - {id: finds_goose.inn, when: world.goose_at == inn, say: "Inspector! In the empty barrel, in the yard! It's the goose!"}
      - {id: finds_goose.forge, when: world.goose_at == forge, say: "Inspector! Under the coal! It's the goose, and it wants a wash!"}
      - id: finds_goose.church
        when: world.goose_at == church
        say: Inspector! In with the Christmas crib! That's never one of the wise men!
      - {id: finds_goose.school, when: world.goose_at == school, say: "Inspector! On the nature table, in a dunce's cap! It's the goose!"}
      - {id: finds_goose.lodge, when: world.goose_at == lodge, say: "Inspector! In the potting shed, under a pith helmet! It's the goose!"}
      - id: finds_goose.spinney
        when: world.goose_at == spinney
        say: Inspector! Up the hollow oak! First bird in this wood that Jem's missed!

  - on: find_the_trace
    who: tansy
    rules:
      - id: finds_trace.crumbs
        when: world.trace == crumbs
        say: And the sack's full of [b]gingerbread crumbs[/b]. Our thief stopped for supper.
      - id: finds_trace.peppermint
        when: world.trace == peppermint
        say: And the sack's full of [b]peppermint papers[/b]. Our thief was nervous.
      - id: finds_trace.ash
        when: world.trace == ash
        say: And there's [b]pipe ash[/b] all down the sack. Our thief stopped for a smoke.

  - id: finds_nothing
    on: find_nothing
    who: tansy
    say:
      - Nothing new lying about. I can't go turning people's homes over without a reason.
      - Nothing. Well, a snail, but it's got an alibi.
      - No clues here. I did look. I looked like anything.
