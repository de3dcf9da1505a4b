# Miss Finch, the schoolmistress.
rules:
  - who: finch
    rules:
      # Meeting the inspector, and bringing up what has passed between them.
      - id: finch.hail
        on: hail
        when: is_with_inspector and not case.has_met
        means: beckon
        say: You there. The inspector. Come here, please, and do not run.
      - id: finch.is_ignored
        on: unmet.address
        say: I shall mark that as an absence.
      - id: finch.meets
        on: hello
        when: not case.has_met
        priority: 2
        steps:
          - I am Miss Finch. You may ask your questions. One at a time, and in sentences.
          - No, you may not have a peppermint. They are for thinking with. If you find the papers, they are mine.
      - id: finch.hello
        on: hello
        say:
          - Yes? Have you something to share with the class?
          - Again, Inspector? Were you not listening?
      - id: finch.hello_warmly
        on: hello
        when: likes_inspector
        say: Ah, Inspector. You are showing promise.
      - id: finch.hello_coldly
        on: hello
        when: resents_inspector
        say: I am not angry, Inspector. I am disappointed. I am also angry.
      - id: finch.recalls_accusation
        on: hello
        when: slur(self)
        priority: 1
        once: true
        say: You called me a thief. I have been waiting to see your working.
      - id: finch.recalls_snub
        on: hello
        when: cold_shoulder(self)
        priority: 1
        once: true
        say: You left before you were dismissed. I have a long memory and a short list.
      - id: finch.recalls_good_turn
        on: hello
        when: good_turn(self)
        priority: 1
        once: true
        say: You handed in lost property without being asked. I have put a star by your name.
      - id: finch.recalls_rumour
        on: hello
        when: world.whispering(self)
        priority: 1
        once: true
        say: Somebody has been passing notes about me. I know the handwriting, Inspector.
      - id: finch.recalls_secret
        on: hello
        when: case.has_owned_up
        priority: 1
        once: true
        say: Blue Biscuit, in the three-thirty. I did not say that.
      - id: finch.goodbye
        on: goodbye
        say:
          - You may go.
          - Dismissed. Walk.

      # Ten o'clock.
      - id: finch.claims_inn
        on: give_alibi
        when: story == inn
        say: At ten I was in the inn, scoring the darts. They cannot be trusted to subtract.
      - id: finch.claims_church
        on: give_alibi
        when: story == church
        say: At ten I was in the church, at choir practice. It is needed.
      - id: finch.saw_bunce
        on: saw.bunce
        say: Mrs Bunce, present. Talking.
      - id: finch.saw_gideon
        on: saw.gideon
        say: Gideon, present. Should contribute more.
      - id: finch.saw_quill
        on: saw.quill
        say: Mr Quill, present. Lacks confidence, with reason.
      - id: finch.saw_pomfret
        on: saw.pomfret
        say: Major Pomfret, present. Disrupts others.
      - id: finch.saw_jem
        on: saw.jem
        say: Jem, present, for the first time since he was nine.
      - id: finch.saw_crale
        on: saw.crale
        say: Mr Crale, present. Does not share.
      - id: finch.saw_nobody_else
        on: saw_nobody_else
        say: The rest were absent. I do not make mistakes with a register.
      - id: finch.is_vague
        on: be_vague
        say: I did not take a register. I am occasionally off duty.
      - id: finch.leans_on_pal
        on: be_vague
        when: not was_in_company and pal->is_covering
        say: I did not take a register. {pal} will confirm it, and has been told to speak up.
      - id: finch.heckles
        on: heckle
        say: That is a fib, {from}. I was there, and you were not.
      - id: finch.retorts
        on: retort
        say: One does not call out.
      - id: finch.recants
        on: recant
        steps:
          - Very well. {pal} was absent, and I marked them present.
          - It is the first time that I have falsified a register. I found it disturbingly easy.
      - id: finch.stands_by_it
        on: stand_by_it
        say: Present throughout. I do not mark friends any higher.

      # Grudges and tools.
      - id: finch.complains_of_rent
        on: complain_of_crale
        when: grievance == rent
        say: He doubled the rent of the schoolhouse. He got the multiplication wrong, and I was weak enough to correct it.
      - id: finch.complains_of_notice
        on: complain_of_crale
        when: grievance == notice
        say: He gave me notice. He feels that reading only makes tenants look at their leases.
      - id: finch.complains_of_insult
        on: complain_of_crale
        when: grievance == insult
        say: He called me a dried-up old stick who had taught nobody nothing. I do not know which part was worse.
      - id: finch.denies_quarrel
        on: deny_quarrel
        say: I do not quarrel, Inspector. I explain.
      - id: finch.needed_ladder
        on: explain_odd_job
        when: carried == ladder
        say: I had the church ladder. There were nine balls on the school roof, and I wanted them for my collection.
      - id: finch.needed_crowbar
        on: explain_odd_job
        when: carried == crowbar
        say: I had the forge crowbar. A boy had left toffee in a desk over the summer.
      - id: finch.needed_keys
        on: explain_odd_job
        when: carried == keys
        say: I had the inn's spare keys. I had confiscated my own, in error.
      - id: finch.denies_tool
        on: deny_tool
        say: I had nothing of the kind. I find that a look will open most things.
      - id: finch.makes_an_excuse
        on: make_excuse
        say: It was a visual aid. We are doing levers.
      - id: finch.knows_no_more
        on: know_no_more_of_tools
        say: That completes my answer.

      # Gossip. The same lines serve for the inspector and for the neighbours.
      - id: finch.tells_of_grievance
        on: gossip.tell
        when: gossip.topic == grievance
        say:
          - "{gossip.about} received {gossip.value} from Mr Crale yesterday. I do not say that it was deserved."
          - Attend. Mr Crale has given {gossip.about} {gossip.value}.
      - id: finch.tells_of_tool
        on: gossip.tell
        when: gossip.topic == carried
        say:
          - At eight o'clock, {gossip.about} was in possession of {gossip.value}.
          - "{gossip.about} took {gossip.value} last night, and did not sign for it."
      - id: finch.tells_of_prowler
        on: gossip.tell
        when: gossip.topic == had_a_prowler
        say: "{gossip.about} had a prowler last night. One who does not shut gates."
      - id: finch.tells_of_thief
        on: gossip.tell
        when: gossip.topic == took_goose
        say: It is said that {gossip.about} took the goose. Note the passive voice.
      - id: finch.marvels
        on: marvel
        say:
          - I cannot say that I am surprised. I never am.
          - Indeed. And who else have you told?
      - id: finch.has_no_news
        on: have_no_news
        say: Nothing that has not already been covered.
      - id: finch.clams_up
        on: clam_up
        say: I do not help people who have been rude. Think about that.
      - id: finch.names_source
        on: name_source
        say: "{gossip.last_source(inspector)}, who has always told tales."
      - id: finch.saw_it
        on: name_source
        when: gossip.last_source(inspector) == self
        say: I observed it. You might try that.
      - id: finch.admits_prowler
        on: speak_of_prowler
        say: I have withheld something. The schoolroom was entered last night, and the nature table is not as I left it.
      - id: finch.takes_a_hint
        on: take_a_hint
        say: That is an allegation, Inspector. Two Ls. I shall bear it in mind.
      - id: finch.defends_pal
        on: take_a_hint
        when: world.whispered_about == $pal
        say: "{pal} did no such thing. Go and stand over there."
      - id: finch.warns_pal
        on: warn
        say: "{to}, stand still and listen. They are saying that you took the goose."
      - id: finch.hears_the_talk
        on: hear_the_talk
        say: Indeed. Indeed. I shall be back directly. Nobody is to move.

      # Being helped, accused and snubbed.
      - id: finch.gets_keepsake
        on: take_back_keepsake
        steps:
          - That is mine. It contains fractions. Eleven to four is a fraction.
          - Thank you. You may ask me whatever you wish, and I shall not say that you ought to know.
      - id: finch.accepts_apology
        on: accept_apology
        say: And what are we sorry for? No, very well. That was nicely said.
      - id: finch.is_bluffed
        on: be_bluffed
        say: You are guessing. I can always tell. It is the eyebrows.
      - id: finch.lets_slip
        on: be_bluffed
        when: took_goose and scruples > 5
        remember: case.let_slip = true
        say: Nonsense. A woman of my age, with {world.way_in}? That is to say, for example.
      - id: finch.gasps
        on: gasp
        say: Hands up, if you wish to accuse somebody.
      - id: finch.is_walked_out_on
        on: be_walked_out_on
        say: Only boring people are bored, Inspector.
      - id: finch.protests_innocence
        on: protest_innocence
        steps:
          - Wrong.
          - Nought out of ten, and see me afterwards.
      - id: finch.brazens_it_out
        on: brazen_it_out
        say: An answer with no working gets no marks, Inspector. Even if it happens to be right.

      # About the village.
      - id: finch.waves
        on: greet.wave
        say:
          - Good morning, {to}. Hands out of pockets.
          - "{to}. You are looking tidier."
      - id: finch.nods
        on: greet.nod
        say: I see you, {to}.
      - id: finch.idles
        on: idle
        fresh: true
        say:
          - That banner has an apostrophe in it. Somebody will be sorry.
          - Forty years, and not one of them can do long division.
          - The going will be soft today. For walking.
          - Whoever is doing that, stop it.
      - id: finch.broods
        on: idle
        when: is_low
        cooldown: 1m
        say: I could have gone to Girton.
      - id: finch.is_pleased
        on: idle
        when: is_cheerful
        cooldown: 1m
        say: A satisfactory morning. I might go so far as good.
      - id: finch.holds_forth
        on: idle
        once: true
        commit: at_end
        resume: true
        bonus: 1
        chance: 40%
        steps:
          - text: There are three kinds of child.
            remember: is_holding_forth = true for 20s
          - The first did it. The second knows who did it, and is bursting.
          - The third is looking out of the window, and will end up running the country.
          - I have not found that they change.
      - id: finch.errands
        on: run_errand
        say:
          - text: I have left the infants doing sums. They will have eaten the chalk.
            when: place != school
            remember: wants.walk(school) = true
          - text: I must call at the lodge. I need to ask the Major the time.
            when: place != lodge
            remember: wants.walk(lodge) = true
          - text: The hymn numbers are in the wrong order. I can feel it.
            when: place != church
            remember: wants.walk(church) = true
          - text: I am going to see about that apostrophe.
            when: place != fairground
            remember: wants.walk(fairground) = true
      - id: finch.is_pecked
        on: be_pecked
        urgency: 2
        say: Ow! Who did that? I can wait all day.
      - id: finch.is_pecked_in_mid_flow
        on: be_pecked
        when: is_holding_forth or world.engaged == self
        urgency: 2
        say: Ow! See me later, bird. We shall go back to the beginning of the sentence.
