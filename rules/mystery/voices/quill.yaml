# Mr Quill, the vicar.
rules:
  - who: quill
    rules:
      # Meeting the inspector, and bringing up what has passed between them.
      - id: quill.hail
        on: hail
        when: is_with_inspector and not case.has_met
        means: beckon
        say: Oh, Inspector! So sorry! If you had a moment? Not if you haven't!
      - id: quill.is_ignored
        on: unmet.address
        say: No, quite. I shouldn't have stopped for me either.
      - id: quill.meets
        on: hello
        when: not case.has_met
        priority: 2
        steps:
          - Quill. I'm the vicar, I'm afraid. I keep the church ladder, and the church, of course, in so far as one can.
          - Peppermint? I get through a quarter a day. I do apologise for the papers, they seem to follow me.
      - id: quill.hello
        on: hello
        say:
          - Inspector! Am I in your way? I feel that I might be.
          - Oh dear, is it me again? Not that I mind.
      - id: quill.hello_warmly
        on: hello
        when: likes_inspector
        say: My dear Inspector! I've put you in the prayers, between the King and the drains.
      - id: quill.hello_coldly
        on: hello
        when: resents_inspector
        say: Inspector. I am trying to love you, as instructed.
      - id: quill.recalls_accusation
        on: hello
        when: slur(self)
        priority: 1
        once: true
        say: I've forgiven you for calling me a thief. I've done it four times now. It doesn't seem to take.
      - id: quill.recalls_snub
        on: hello
        when: cold_shoulder(self)
        priority: 1
        once: true
        say: I'm so sorry that you had to walk away from me earlier. It must have been a nuisance.
      - id: quill.recalls_good_turn
        on: hello
        when: good_turn(self)
        priority: 1
        once: true
        say: I keep thinking of you bringing back my goggles. I may get a sermon out of it.
      - id: quill.recalls_rumour
        on: hello
        when: world.whispering(self)
        priority: 1
        once: true
        say: It seems I'm being talked of as a burglar. I'm told that it began with you. I'm sure you had a reason.
      - id: quill.recalls_secret
        on: hello
        when: case.has_owned_up
        priority: 1
        once: true
        say: You haven't mentioned Jezebel to anyone? Only the name might be misunderstood.
      - id: quill.goodbye
        on: goodbye
        say:
          - Bless you. If that's all right.
          - Goodbye! Sorry. Goodbye.

      # Ten o'clock.
      - id: quill.claims_inn
        on: give_alibi
        when: story == inn
        say: At ten I was in the inn, I'm afraid. At the darts. One tries to meet people halfway.
      - id: quill.claims_church
        on: give_alibi
        when: story == church
        say: At ten I was in the church, for choir practice. I beat time, though it generally wins.
      - id: quill.saw_bunce
        on: saw.bunce
        say: Mrs Bunce was there, telling me about her leg.
      - id: quill.saw_gideon
        on: saw.gideon
        say: Gideon was there. I said something, and he very kindly let it go.
      - id: quill.saw_finch
        on: saw.finch
        say: Miss Finch was there. She corrected my good evening.
      - id: quill.saw_pomfret
        on: saw.pomfret
        say: The Major was there. He called me Padre, and I dropped something.
      - id: quill.saw_jem
        on: saw.jem
        say: Jem was there. He asked me whether pheasants have souls, and seemed relieved.
      - id: quill.saw_crale
        on: saw.crale
        say: Mr Crale was there. I tried to be glad.
      - id: quill.saw_nobody_else
        on: saw_nobody_else
        say: And no one else on your list. I'm so sorry. I did count.
      - id: quill.is_vague
        on: be_vague
        say: I couldn't say who else was there. I tend to look at people's shoes.
      - id: quill.leans_on_pal
        on: be_vague
        when: not was_in_company and pal->is_covering
        say: I can't quite picture the others. But {pal} will tell you that I was there. I believe that's the arrangement. The case, I mean.
      - id: quill.heckles
        on: heckle
        say: Oh, but {from}, forgive me, I was there, and I don't think that you were. Sorry!
      - id: quill.retorts
        on: retort
        say: I have a very forgettable presence!
      - id: quill.recants
        on: recant
        steps:
          - Oh, thank heaven. No. {pal} wasn't there at all.
          - I was asked at midnight to say so, and it seemed rude not to.
      - id: quill.stands_by_it
        on: stand_by_it
        say: Oh, yes, truly. You would know if I were fibbing. I go blotchy.

      # Grudges and tools.
      - id: quill.complains_of_rent
        on: complain_of_crale
        when: grievance == rent
        say: He doubled the rent on the vicarage. I'm ashamed to say that I thanked him.
      - id: quill.complains_of_notice
        on: complain_of_crale
        when: grievance == notice
        say: He gave me notice. He's found that he owns the ground under the church, and he'd like it back.
      - id: quill.complains_of_insult
        on: complain_of_crale
        when: grievance == insult
        say: He said that my sermons were like being rained on indoors. I've thought of very little else.
      - id: quill.denies_quarrel
        on: deny_quarrel
        say: Oh, nothing to speak of. I'm sure that he means well. I've no evidence, but that's faith.
      - id: quill.denies_tool
        on: deny_tool
        say: I? No, nothing. I'm not allowed tools, since the harvest festival.
      - id: quill.makes_an_excuse
        on: make_excuse
        say: Was I? Oh. I must have been visiting the sick with it.
      - id: quill.knows_no_more
        on: know_no_more_of_tools
        say: And that's all that I know. I do wish it were more.

      # Gossip. The same lines serve for the inspector and for the neighbours.
      - id: quill.tells_of_grievance
        on: gossip.tell
        when: gossip.topic == grievance
        say:
          - One oughtn't to repeat it, but poor {gossip.about} had {gossip.value} from Mr Crale yesterday.
          - We might all spare a thought for {gossip.about}, who has had {gossip.value} from Mr Crale.
      - id: quill.tells_of_tool
        on: gossip.tell
        when: gossip.topic == carried
        say:
          - I'm sure it's nothing, but {gossip.about} did go off with {gossip.value} at about eight.
          - "{gossip.about} had {gossip.value} last night. For some good work, one likes to think."
      - id: quill.tells_of_prowler
        on: gossip.tell
        when: gossip.topic == had_a_prowler
        say: I gather that {gossip.about} had a prowler last night. I do hope that he found what he wanted.
      - id: quill.tells_of_thief
        on: gossip.tell
        when: gossip.topic == took_goose
        say: It's being said, and I deplore it, that {gossip.about} took the goose. I only mention it so that you can deplore it too.
      - id: quill.marvels
        on: marvel
        say:
          - Oh, surely not. Oh dear. Really?
          - I wish that I hadn't heard that. Is there any more?
      - id: quill.has_no_news
        on: have_no_news
        say: Nothing new, I'm afraid. People do tend to stop talking when I come in.
      - id: quill.clams_up
        on: clam_up
        say: I would rather not say. There. I'm sorry, but I would rather not.
      - id: quill.names_source
        on: name_source
        say: It was {gossip.last_source(inspector)}. Oh, now I've done it again.
      - id: quill.saw_it
        on: name_source
        when: gossip.last_source(inspector) == self
        say: I saw it myself, I'm afraid. I didn't mean to.
      - id: quill.admits_prowler
        on: speak_of_prowler
        say: I ought to have said. Somebody was in the vestry last night, among the Christmas things. I was afraid that you'd think it was me.
      - id: quill.takes_a_hint
        on: take_a_hint
        say: Oh, how dreadful. I shall tell no one, except in a pastoral way.
      - id: quill.defends_pal
        on: take_a_hint
        when: world.whispered_about == $pal
        say: No. Not {pal}. I'm sorry, but no. Goodness, I've contradicted somebody.
      - id: quill.warns_pal
        on: warn
        say: "{to}, I'm so sorry, I hate to bring it up, but everybody thinks that you took the goose."
      - id: quill.hears_the_talk
        on: hear_the_talk
        say: I? Oh, how awful for everyone. Excuse me. I've just remembered a parishioner.

      # Being helped, accused and snubbed.
      - id: quill.gets_keepsake
        on: take_back_keepsake
        steps:
          - My goggles! They're for, er, christenings. Some of them splash.
          - How very good of you. If there's anything that I can tell you, about anyone, do ask.
      - id: quill.accepts_apology
        on: accept_apology
        say: Oh! Nobody has ever said it to me first. I don't know what one does. Thank you.
      - id: quill.is_bluffed
        on: be_bluffed
        say: Was it? Oh, how terrible, I'm so sor... No, wait. No, I don't think that it was.
      - id: quill.lets_slip
        on: be_bluffed
        when: took_goose and scruples > 5
        remember: case.let_slip = true
        say: Oh, no! I couldn't have! I can hardly manage {world.way_in} in daylight! Not that it was. Was it?
      - id: quill.gasps
        on: gasp
        say: Oh, I say. Shall I go? I'll look at this wall.
      - id: quill.is_walked_out_on
        on: be_walked_out_on
        say: Yes, I do that. I'm so sorry.
      - id: quill.protests_innocence
        on: protest_innocence
        steps:
          - I'm most terribly sorry, but I didn't.
          - I would have, if I'd known that you were counting on it.
      - id: quill.brazens_it_out
        on: brazen_it_out
        say: I'm so sorry, Inspector, but I don't believe that you can prove it. Oh, what a horrid feeling. Rather warm.

      # About the village.
      - id: quill.waves
        on: greet.wave
        say:
          - Good morning, {to}! If it is!
          - Ah, {to}! Don't let me keep you!
      - id: quill.nods
        on: greet.nod
        say: Oh. {to}. Yes.
      - id: quill.idles
        on: idle
        fresh: true
        say:
          - Dearly beloved. No, too strong. Dear all.
          - Sorry. Oh, it's a post.
          - Consider the lilies. I wonder if they mind.
          - Brrm. Brrm, brrm. Just clearing my throat.
      - id: quill.broods
        on: idle
        when: is_low
        cooldown: 1m
        say: I might have been a dentist. People are glad when a dentist stops.
      - id: quill.is_pleased
        on: idle
        when: is_cheerful
        cooldown: 1m
        say: Do you know, I believe that I shall risk a second peppermint.
      - id: quill.holds_forth
        on: idle
        once: true
        commit: at_end
        resume: true
        bonus: 1
        chance: 40%
        steps:
          - text: I had thought of preaching on the goose, on Sunday.
            remember: is_holding_forth = true for 20s
          - For are we not all, in a very real sense, on top of an alarm clock?
          - And may we not, at any moment, be lifted?
          - No. No, it's gone again.
      - id: quill.errands
        on: run_errand
        say:
          - text: I must get back to the church. I've left it on its own.
            when: place != church
            remember: wants.walk(church) = true
          - text: I might just look in at the forge. On a pastoral matter.
            when: place != forge
            remember: wants.walk(forge) = true
          - text: I suppose that somebody ought to go and comfort Mr Crale.
            when: place != manor
            remember: wants.walk(manor) = true
          - text: I'll take the parish magazine to the inn. They find it useful for the wobbly table.
            when: place != inn
            remember: wants.walk(inn) = true
      - id: quill.is_pecked
        on: be_pecked
        urgency: 2
        say: Ow! I beg your pardon! Was that your beak?
      - id: quill.is_pecked_in_mid_flow
        on: be_pecked
        when: is_holding_forth or world.engaged == self
        urgency: 2
        say: Ow! All creatures great and small. I'm sorry, I was saying something.
