# Gideon, the smith.
rules:
  - who: gideon
    rules:
      # Meeting the inspector, and bringing up what has passed between them.
      - id: gideon.hail
        on: hail
        when: is_with_inspector and not case.has_met
        means: beckon
        say: Inspector. Word.
      - id: gideon.is_ignored
        on: unmet.address
        say: Or not.
      - id: gideon.meets
        on: hello
        when: not case.has_met
        priority: 2
        steps:
          - Gideon. Smith. That's my crowbar they all borrow.
          - Mind the crumbs. Gingerbread. Gets everywhere.
      - id: gideon.hello
        on: hello
        say:
          - Inspector.
          - You again.
      - id: gideon.hello_warmly
        on: hello
        when: likes_inspector
        say: Friend.
      - id: gideon.hello_coldly
        on: hello
        when: resents_inspector
        say: Hm.
      - id: gideon.recalls_accusation
        on: hello
        when: slur(self)
        priority: 1
        once: true
        say: You called me thief. Still warm, that.
      - id: gideon.recalls_snub
        on: hello
        when: cold_shoulder(self)
        priority: 1
        once: true
        say: You walked off. I'd a whole sentence ready.
      - id: gideon.recalls_good_turn
        on: hello
        when: good_turn(self)
        priority: 1
        once: true
        say: Pencil's going well. Thanks.
      - id: gideon.recalls_rumour
        on: hello
        when: world.whispering(self)
        priority: 1
        once: true
        say: There's talk about me. Town sort of talk.
      - id: gideon.recalls_secret
        on: hello
        when: case.has_owned_up
        priority: 1
        once: true
        say: Did a new one. You're in it. You're a heron.
      - id: gideon.goodbye
        on: goodbye
        say:
          - Aye.
          - Shut the gate.

      # Ten o'clock.
      - id: gideon.claims_inn
        on: give_alibi
        when: story == inn
        say: Inn. Darts.
      - id: gideon.claims_church
        on: give_alibi
        when: story == church
        say: Church. Choir. I do the low note.
      - id: gideon.saw_bunce
        on: saw.bunce
        say: Mrs Bunce. Talking.
      - id: gideon.saw_quill
        on: saw.quill
        say: Vicar. Sorry about something.
      - id: gideon.saw_finch
        on: saw.finch
        say: Miss Finch. Like frost on a gate.
      - id: gideon.saw_pomfret
        on: saw.pomfret
        say: Major. Loud.
      - id: gideon.saw_jem
        on: saw.jem
        say: Jem. Near the door.
      - id: gideon.saw_crale
        on: saw.crale
        say: Crale. Counting.
      - id: gideon.saw_nobody_else
        on: saw_nobody_else
        say: That's the lot.
      - id: gideon.is_vague
        on: be_vague
        say: Who else? Didn't look up.
      - id: gideon.leans_on_pal
        on: be_vague
        when: not was_in_company and pal->is_covering
        say: Ask {pal}.
      - id: gideon.heckles
        on: heckle
        say: I was there, {from}. You weren't.
      - id: gideon.retorts
        on: retort
        say: I'm easy missed.
      - id: gideon.recants
        on: recant
        steps:
          - No. {pal} wasn't there.
          - Friend asks, you lift. You don't ask what's in the box.
      - id: gideon.stands_by_it
        on: stand_by_it
        say: Said so. Don't say things twice.

      # Grudges and tools.
      - id: gideon.complains_of_rent
        on: complain_of_crale
        when: grievance == rent
        say: Doubled the rent. Said I get the fire free.
      - id: gideon.complains_of_notice
        on: complain_of_crale
        when: grievance == notice
        say: Gave me notice. Wants a garage. Four Gideons have had that forge.
      - id: gideon.complains_of_insult
        on: complain_of_crale
        when: grievance == insult
        say: Called me an ox. Slowly. So I'd follow.
      - id: gideon.denies_quarrel
        on: deny_quarrel
        say: No quarrel. Takes two to talk.
      - id: gideon.denies_tool
        on: deny_tool
        say: Me, no. Hands do for most things.
      - id: gideon.makes_an_excuse
        on: make_excuse
        say: Took it for a walk.
      - id: gideon.knows_no_more
        on: know_no_more_of_tools
        say: That's all.

      # Gossip. The same lines serve for the inspector and for the neighbours.
      - id: gideon.tells_of_grievance
        on: gossip.tell
        when: gossip.topic == grievance
        say:
          - "{gossip.about}. Had {gossip.value}. From Crale."
          - Crale went to see {gossip.about}. Left {gossip.value}.
      - id: gideon.tells_of_tool
        on: gossip.tell
        when: gossip.topic == carried
        say:
          - "{gossip.about} had {gossip.value}. Eight o'clock."
          - "{gossip.about} went off with {gossip.value}. Didn't say why."
      - id: gideon.tells_of_prowler
        on: gossip.tell
        when: gossip.topic == had_a_prowler
        say: "{gossip.about} had a prowler. Gate left open."
      - id: gideon.tells_of_thief
        on: gossip.tell
        when: gossip.topic == took_goose
        say: Word is, {gossip.about} took it. Only word.
      - id: gideon.marvels
        on: marvel
        say:
          - Huh.
          - Well. There's a thing.
      - id: gideon.has_no_news
        on: have_no_news
        say: Nothing you've not had.
      - id: gideon.clams_up
        on: clam_up
        say: Not to you.
      - id: gideon.names_source
        on: name_source
        say: "{gossip.last_source(inspector)}."
      - id: gideon.saw_it
        on: name_source
        when: gossip.last_source(inspector) == self
        say: Eyes.
      - id: gideon.admits_prowler
        on: speak_of_prowler
        say: Somebody was in my coal last night. Didn't say. Looks bad.
      - id: gideon.takes_a_hint
        on: take_a_hint
        say: That so. Heavy thing to carry about, that.
      - id: gideon.defends_pal
        on: take_a_hint
        when: world.whispered_about == $pal
        say: Not {pal}. Say it again and I'll put this hammer down.
      - id: gideon.warns_pal
        on: warn
        say: "{to}. They're saying it's you. Thought you should have it from me."
      - id: gideon.hears_the_talk
        on: hear_the_talk
        say: Me. Right. Going for a walk.

      # Being helped, accused and snubbed.
      - id: gideon.gets_keepsake
        on: take_back_keepsake
        steps:
          - My pencil.
          - Been using a nail. Not the same. Ask me what you like.
      - id: gideon.accepts_apology
        on: accept_apology
        say: Takes heat, to bend. All right.
      - id: gideon.is_bluffed
        on: be_bluffed
        say: No.
      - id: gideon.lets_slip
        on: be_bluffed
        when: took_goose and scruples > 5
        remember: case.let_slip = true
        say: No. Never touched {world.way_in}. Or the other thing. Whatever was used.
      - id: gideon.gasps
        on: gasp
        say: Steady.
      - id: gideon.is_walked_out_on
        on: be_walked_out_on
        say: And I'd been running on so.
      - id: gideon.protests_innocence
        on: protest_innocence
        steps:
          - No.
          - I'd have said.
      - id: gideon.brazens_it_out
        on: brazen_it_out
        say: Might be. Won't hold, though. Bad weld.

      # About the village.
      - id: gideon.waves
        on: greet.wave
        say:
          - "{to}. Morning."
          - Now then, {to}.
      - id: gideon.nods
        on: greet.nod
        say: Mm.
      - id: gideon.idles
        on: idle
        fresh: true
        say:
          - Rain later.
          - Orange. Nothing goes with orange.
          - Good hinge, that.
          - Light on the water, this morning. Like filings. Never mind.
      - id: gideon.broods
        on: idle
        when: is_low
        cooldown: 1m
        say: Cold iron, today.
      - id: gideon.is_pleased
        on: idle
        when: is_cheerful
        cooldown: 1m
        say: Could almost whistle.
      - id: gideon.holds_forth
        on: idle
        once: true
        commit: at_end
        resume: true
        bonus: 1
        chance: 40%
        steps:
          - text: Had a horse in once. Grey mare. Wouldn't be shod.
            remember: is_holding_forth = true for 20s
          - Stood with her all day. Neither of us said anything.
          - Sun went down. She lifted her foot.
          - Best talk I ever had.
      - id: gideon.errands
        on: run_errand
        say:
          - text: Fire wants me.
            when: place != forge
            remember: wants.walk(forge) = true
          - text: Out of gingerbread.
            when: place != inn
            remember: wants.walk(inn) = true
          - text: Going to look at the pond.
            when: place != pond
            remember: wants.walk(pond) = true
          - text: Church gate's squeaking. Can hear it from here.
            when: place != church
            remember: wants.walk(church) = true
      - id: gideon.is_pecked
        on: be_pecked
        urgency: 2
        say: Ow.
      - id: gideon.is_pecked_in_mid_flow
        on: be_pecked
        when: is_holding_forth or world.engaged == self
        urgency: 2
        say: Ow. Goose. Anyway.
