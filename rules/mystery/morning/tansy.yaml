# The companion. She is asked for a `remark` after every interview and search, and the most specific one that fits plays.
events: [begin, arrive, consult]
allow: no-fallback # Only Tansy is asked.

rules:
  - id: begins
    on: begin
    who: tansy
    urgency: 1
    remember: [world.has_begun = true, inspector->place = fairground, forget inspector->off.mind, world.engaged = self]
    script: raise("open_the_case")
    steps: [call: Arrival, goto: leaves_off]

  # The game raises this once it has set the inspector's `place`.
  - id: arrives
    on: arrive
    who: tansy
    script: 'raise("turn_up", #{from: "inspector"})'
    steps: [call: {on: show_the_way}]

  - id: consults
    on: consult
    who: tansy
    urgency: 1
    resume: true
    remember: world.engaged = self
    steps:
      - tansy: ["Inspector?", "Yes, Inspector?", All ears.]
      - label: hub
      - choices:
          - text: What would you do next?
            steps: [call: {on: advise}]
            goto: hub
          - text: Tell me about someone.
            steps: [call: Neighbours]
            goto: hub
          - text: I'm ready to make an accusation.
            steps:
              - You only get the one go, and you'll be asked to spell it out. The grudge, the tool, the lie and the trace. Three will do.
              - call: names_the_thief
          - text: Carry on, Constable.
      - remember: forget world.engaged

  - who: tansy
    rules:
      - on: show_the_way
        rules:
          - once: true
            rules:
              - id: shows.church
                when: inspector->place == church
                say: St Audrey's. The roof fund's been going so long, it's got its own roof fund.
              - {id: shows.manor, when: inspector->place == manor, say: "The manor. Twenty rooms, and he heats the one."}
              - {id: shows.lodge, when: inspector->place == lodge, say: "The Major's lodge. If he asks who goes there, just say friend."}
              - {id: shows.school, when: inspector->place == school, say: The school. Stand up straight. Sorry. It comes over me.}
              - {id: shows.fairground, when: inspector->place == fairground, say: Back at the fairground. That plinth does look bare.}
              - {id: shows.inn, when: inspector->place == inn, say: "The Duck and Ladle. I'm not old enough, so I only go in on duty."}
              - {id: shows.spinney, when: inspector->place == spinney, say: "The spinney. Mr Crale keeps pheasants here, for Jem."}
              - {id: shows.pond, when: inspector->place == pond, say: "The pond. If you see the gander, don't run. He likes that."}
              - {id: shows.forge, when: inspector->place == forge, say: "The forge. Gideon's not rude, he's just saving up."}
          - id: shows.crowd
            any: [one, another]
            when: '?one->place == $inspector->place and ?another->place == $inspector->place and has ?one->pal and has ?another->pal'
            bonus: -5
            cooldown: 2m
            say:
              - "{?one} and {?another}. Hang about a bit, and they'll forget you're police."
              - There's {?one} with {?another}. We might hear something, if we stand and look stupid.

      - on: remark
        once: true
        rules:
          - id: remarks.way_in
            priority: 3
            when: world.knows_way_in
            say: So now we ask who was out with tools. Nothing moves here without somebody seeing.
          - id: remarks.goose
            priority: 3
            when: world.has_goose
            say: I'll keep it under my cape till you've named somebody. Whose habit is that, I wonder?
          - any: {villager: suspect}
            rules:
              - id: remarks.first_statement
                when: '?villager->case.has_statement'
                say: I'm getting it all in your notebook. Who was where, and who says so.
              - id: remarks.vague
                when: world.last_engaged == ?villager and ?villager->case.has_statement and not ?villager->case.has_named_company
                say: "{?villager} was hazy about the company. Mind you, some people here wouldn't notice a parade."
              - id: remarks.recanted
                priority: 1
                when: world.last_engaged == ?villager and ?villager->case.has_recanted
                say: Lying to the police for a friend. I ought to be shocked. I've written down that I was.
              - id: remarks.cleared
                priority: 1
                when: inspector->place == $?villager->haunt and ?villager->case.haunt_showed == signs
                say: So that's {?villager} out of it. I'm glad. Is one allowed to be glad?
              - id: remarks.no_sign
                priority: 1
                when: inspector->place == $?villager->haunt and ?villager->case.haunt_showed == nothing
                say: That doesn't hang {?villager}. But it doesn't help.
              - id: remarks.slip
                priority: 5
                when: '?villager->case.let_slip'
                say: Inspector. Who told {?villager} that the thief got in with {world.way_in}? Because I didn't.
              - id: remarks.bluff
                priority: 1
                when: world.last_engaged == ?villager and world.slur(?villager)
                say: Is that how they do it in town? Only I have to buy my stamps here.
              - id: remarks.rude
                priority: 1
                when: world.cold_shoulder(?villager)
                say: You've given {?villager} the cold shoulder. That's the sort of thing that gets left in wills.
              - id: remarks.kind
                priority: 1
                when: world.last_engaged == ?villager and world.good_turn(?villager)
                say: That was nicely done. You've a friend in {?villager} now, and friends let things slip.
              - id: remarks.hidden_quarrel
                priority: 1
                when: '?villager->case.denied_quarrel and ?villager->proof.motive'
                say: "{?villager} told us there'd been no quarrel. Could be guilt. Could be pride. We've a lot of both."
              - id: remarks.hidden_tool
                priority: 2
                when: '?villager->case.denied_tool and has inspector->believed.carried(?villager)'
                say: "{?villager} told us no tools, and yet was seen with {inspector->believed.carried(?villager)}. You'd think a person would remember."
              - id: remarks.slander
                priority: 1
                when: inspector->believed.took_goose(?villager) and inspector->belief.source(took_goose, ?villager) == $world.last_engaged
                say: I'd not arrest {?villager} on talk alone. They said I was engaged once, and I was only at the dentist.
              - id: remarks.holding_back
                when: world.last_engaged == ?villager and ?villager->had_a_prowler and not ?villager->case.is_worth_a_search and not world.has_goose and ?villager->case.keepsake_is == lost
                say: Something's worrying {?villager}, who might tell a friend. Try searching {?villager->lost_at}. Lost property's a good way to make friends.
              - id: remarks.prowler
                priority: 3
                when: inspector->believed.had_a_prowler(?villager) and not world.has_goose
                say: A prowler at {?villager->home}, on the very night? That's a reason to search it, that is.
          - id: remarks.shared_tool
            priority: 1
            any: {one: suspect, another: suspect}
            when: has inspector->believed.carried(?one) and inspector->believed.carried(?one) == $inspector->believed.carried(?another)
            say: "{?one} and {?another} both had {inspector->believed.carried(?one)}. It'll have gone from hand to hand. Everything does, here."

      - id: explains_rumours
        on: explain_rumours
        once: true
        say: (Sly, Inspector. That'll reach {world.whispered_about} in a few minutes, and a thief would run to check on the goose.)
      - id: weighs_the_secret
        on: weigh_the_secret
        order: in_order
        say:
          - Well, I never knew that. It's true enough, I'd say, but was it last night? We could search {from->haunt}.
          - Another one! Does nobody in this village just stay in? We'd better search {from->haunt}.
          - I shall never look at any of them the same way. That's {from->haunt} to search, then.

      # These can play once for each suspect.
      - on: remark
        any: {villager: suspect}
        rules:
          - id: remarks.caught_out
            priority: 4
            when: '?villager->case.is_caught_out and not ?villager->case.has_owned_up and not has_noticed(?villager)'
            remember: has_noticed(?villager) = true
            say:
              - Hang on. {?villager} says {?villager->story}, and {?villager->case.missed_by} was there and says not.
              - Here, {?villager->case.missed_by} never saw {?villager} at {?villager->story}. I'd go and mention that.
              - That's {?villager} in two places, and {?villager->story} isn't one of them. {?villager->case.missed_by} would have noticed.
          - id: remarks.bolted
            priority: 3
            when: has ?villager->case.bolted_to and not has_seen_run(?villager) and not world.has_goose
            remember: has_seen_run(?villager) = true
            say:
              - The talk that {?villager} did it has got back to {?villager}, who went off to {?villager->case.bolted_to} like a scalded cat. We could search there.
              - "They're saying it was {?villager}. Well, {?villager} has just heard, and made a dash for {?villager->case.bolted_to}. That's worth a search."

      - on: advise
        rules:
          - id: advises.manor
            priority: 9
            when: not world.knows_way_in
            say: Search the manor. It's where the goose isn't, and that's a start.
          - any: {villager: suspect}
            rules:
              - id: advises.confront
                priority: 8
                when: '?villager->case.is_caught_out and not ?villager->case.has_owned_up'
                say: I'd have another word with {?villager}, about ten o'clock. I'd enjoy it, too.
              - id: advises.haunt
                priority: 7
                when: '?villager->case.has_owned_up and not has ?villager->case.haunt_showed'
                say: Search {?villager->haunt}, and see if {?villager} was really there.
              - id: advises.lead
                priority: 7
                when: '?villager->case.is_worth_a_search and not world.has_goose'
                say:
                  - text: "{?villager} had a prowler, so I'd search {?villager->home}. I've been rolling my sleeves up for ages."
                    when: inspector->believed.had_a_prowler(?villager)
                  - text: Somebody heard the rumour and ran straight to {?villager->home}. I'd search it.
                    when: not inspector->believed.had_a_prowler(?villager)
              - id: advises.statement
                priority: 6
                when: not ?villager->case.has_statement
                say: Ask everybody where they were at ten, and see whose stories don't meet. We've not had it from {?villager}.
              - id: advises.keepsake
                priority: 4
                when: '?villager->case.keepsake_is == found'
                say: Give {?villager} that {?villager->keepsake} back. People talk when they're grateful, even about their friends.
          - id: advises.crale
            priority: 5
            when: not crale->case.has_statement
            say: Ask Mr Crale who he was with at ten. He counts people. It's how he relaxes.
          - id: advises.goose
            priority: 3
            when: not world.has_goose
            order: cycle
            say:
              - The goose is in somebody's shed, and I'll bet they've noticed. Keep asking what people are saying.
              - Start a rumour about your best suspect. If I'd hidden a goose and heard that, I'd run and look at it.
              - People drop things all over this village. Search about, hand them back, and make some friends.
          - {id: advises.accuse, say: "Read your notebook. Who lied, had the tool, had a grudge, and leaves that mess about? Then tell me."}

facts:
  has_noticed: {type: flag, args: liar}
  has_seen_run: {type: flag, args: runner}
