# Jem, the poacher.
rules:
  - who: jem
    rules:
      # Meeting the inspector, and bringing up what has passed between them.
      - id: jem.hail
        on: hail
        when: is_with_inspector and not case.has_met
        means: beckon
        say: Morning, Inspector! Want to get me over with?
      - id: jem.is_ignored
        on: unmet.address
        say: Not even a suspect. That hurts, that does.
      - id: jem.meets
        on: hello
        when: not case.has_met
        priority: 2
        steps:
          - Jem. I'm in the wildlife line. Whatever it is, I was somewhere else, and it was like that when I found it.
          - Don't mind the pipe. It was my grandad's. It leaks ash, but so did he.
      - id: jem.hello
        on: hello
        say:
          - It wasn't me. Sorry, you go first.
          - Inspector! I was just not doing anything.
      - id: jem.hello_warmly
        on: hello
        when: likes_inspector
        say: Here's my pal! Do you like trout? Hypothetically?
      - id: jem.hello_coldly
        on: hello
        when: resents_inspector
        say: I'm saying nothing till I've seen a solicitor, and I've never seen one.
      - id: jem.recalls_accusation
        on: hello
        when: slur(self)
        priority: 1
        once: true
        say: You said it was me. No evidence or anything. Tansy at least finds a feather first.
      - id: jem.recalls_snub
        on: hello
        when: cold_shoulder(self)
        priority: 1
        once: true
        say: Oh, got time for me now? I've been ignored by better than you. Magistrates, some of them.
      - id: jem.recalls_good_turn
        on: hello
        when: good_turn(self)
        priority: 1
        once: true
        say: If you find a rabbit in your coat, that's for the bottle. Don't thank me. Don't mention it at all.
      - id: jem.recalls_rumour
        on: hello
        when: world.whispering(self)
        priority: 1
        once: true
        say: Somebody's been laying a scent on me, Inspector, and it smells of town.
      - id: jem.recalls_secret
        on: hello
        when: case.has_owned_up
        priority: 1
        once: true
        say: Gerald's got a tooth. Not that I care.
      - id: jem.goodbye
        on: goodbye
        say:
          - You never saw me.
          - Go careful. Specially by the third beech.

      # Ten o'clock.
      - id: jem.claims_inn
        on: give_alibi
        when: story == inn
        say: Ten? In the inn, at the darts. In plain sight. Felt horrible.
      - id: jem.claims_church
        on: give_alibi
        when: story == church
        say: Ten? In church, at choir. What? I've a lovely voice. It's from doing owls.
      - id: jem.saw_bunce
        on: saw.bunce
        say: Ma Bunce was there, going like a rookery.
      - id: jem.saw_gideon
        on: saw.gideon
        say: Gideon was there. I took him for a pillar till he blinked.
      - id: jem.saw_quill
        on: saw.quill
        say: Vicar was there, like a rabbit that's heard something.
      - id: jem.saw_finch
        on: saw.finch
        say: Miss Finch was there. I kept downwind.
      - id: jem.saw_pomfret
        on: saw.pomfret
        say: The Major was there, all puffed up like a cock pheasant. Made my fingers itch.
      - id: jem.saw_crale
        on: saw.crale
        say: Old Crale was there. Like a heron, only a heron puts some back.
      - id: jem.saw_nobody_else
        on: saw_nobody_else
        say: No one else. I always count a room, and the ways out.
      - id: jem.is_vague
        on: be_vague
        say: Who else? I don't notice faces. It's a courtesy, in my trade.
      - id: jem.leans_on_pal
        on: be_vague
        when: not was_in_company and pal->is_covering
        say: Couldn't say who else. Try {pal}. Lovely memory. Remembers whatever you like.
      - id: jem.heckles
        on: heckle
        say: Ooh, {from}, you never were! I was there! And you tell it so badly!
      - id: jem.retorts
        on: retort
        say: Not being seen is my job!
      - id: jem.recants
        on: recant
        steps:
          - All right, {pal} wasn't there. It was just nice to be asked. I'm usually the one asking.
          - Didn't ask where. You don't, do you, with a mate.
      - id: jem.stands_by_it
        on: stand_by_it
        say: Straight up. I know, it feels odd to me too.

      # Grudges and tools.
      - id: jem.complains_of_rent
        on: complain_of_crale
        when: grievance == rent
        say: He doubled the rent on my hut. I built that hut. Out of his fence, granted.
      - id: jem.complains_of_notice
        on: complain_of_crale
        when: grievance == notice
        say: He gave me notice. Wants the spinney down for a golf course. Where's everything supposed to live?
      - id: jem.complains_of_insult
        on: complain_of_crale
        when: grievance == insult
        say: He said I was vermin, and my mum was vermin. She did his floors for twenty years.
      - id: jem.denies_quarrel
        on: deny_quarrel
        say: Me and Mr Crale? Like that, we are. I look after his birds.
      - id: jem.needed_ladder
        on: explain_odd_job
        when: carried == ladder
        say: I had the church ladder. There was an egg I wanted a word with.
      - id: jem.needed_crowbar
        on: explain_odd_job
        when: carried == crowbar
        say: I had the forge crowbar. Keeper's been setting gin traps. They're a sort of sculpture now.
      - id: jem.needed_keys
        on: explain_odd_job
        when: carried == keys
        say: I had the inn's spare keys. I was putting a pheasant in somebody's larder. It's like burglary, only backwards.
      - id: jem.denies_tool
        on: deny_tool
        say: Not me. Tools clank.
      - id: jem.makes_an_excuse
        on: make_excuse
        say: It followed me home. I didn't like to be sharp with it.
      - id: jem.knows_no_more
        on: know_no_more_of_tools
        say: That's all you're getting. It's all I've got, too.

      # Gossip. The same lines serve for the inspector and for the neighbours.
      - id: jem.tells_of_grievance
        on: gossip.tell
        when: gossip.topic == grievance
        say:
          - Old Crale's been at {gossip.about}. Dished out {gossip.value}, and went off humming.
          - Little bird tells me {gossip.about} copped {gossip.value} from Crale. Tasty little bird, too.
      - id: jem.tells_of_tool
        on: gossip.tell
        when: gossip.topic == carried
        say:
          - "{gossip.about} was creeping about with {gossip.value} at eight. Amateurs. You could hear it for miles."
          - "{gossip.about} had {gossip.value} last night. If that was me, there'd have been questions in Parliament."
      - id: jem.tells_of_prowler
        on: gossip.tell
        when: gossip.topic == had_a_prowler
        say: "{gossip.about} had a prowler last night. Not me. I shut gates."
      - id: jem.tells_of_thief
        on: gossip.tell
        when: gossip.topic == took_goose
        say: They're saying {gossip.about} had the goose. Makes a nice change, I must say.
      - id: jem.marvels
        on: marvel
        say:
          - Get away!
          - And they call me shifty.
      - id: jem.has_no_news
        on: have_no_news
        say: Nothing stirring. I'd have heard.
      - id: jem.clams_up
        on: clam_up
        say: Couldn't tell you. Well, could.
      - id: jem.names_source
        on: name_source
        say: I'm no grass. It was {gossip.last_source(inspector)}.
      - id: jem.saw_it
        on: name_source
        when: gossip.last_source(inspector) == self
        say: Saw it, didn't I? I was being a bush at the time.
      - id: jem.admits_prowler
        on: speak_of_prowler
        say: Between us? Somebody was in my spinney last night, by the hollow oak. Great flat feet. I didn't say, because who'd you have blamed?
      - id: jem.takes_a_hint
        on: take_a_hint
        say: Not me, then? Say that again, I want to remember it.
      - id: jem.defends_pal
        on: take_a_hint
        when: world.whispered_about == $pal
        say: Leave {pal} out of it. Have me, if you want somebody. I know where everything is at the station.
      - id: jem.warns_pal
        on: warn
        say: "{to}, don't look round. They've got you down for the goose. I know a good ditch, if you need one."
      - id: jem.hears_the_talk
        on: hear_the_talk
        say: Course they are. Course it's me. 'Scuse me, I've got to see a man about nothing.

      # Being helped, accused and snubbed.
      - id: jem.gets_keepsake
        on: take_back_keepsake
        steps:
          - That's not mine. Give it here. It's for, I drink out of it. It's a tough drink.
          - You're all right, you are. Anything you want to know, I might have overheard it.
      - id: jem.accepts_apology
        on: accept_apology
        say: The police, saying sorry to me? Can I have it in writing? Mum'll want to frame it.
      - id: jem.is_bluffed
        on: be_bluffed
        say: Course you do. Everybody always does. It's restful, in a way.
      - id: jem.lets_slip
        on: be_bluffed
        when: took_goose and scruples > 5
        remember: case.let_slip = true
        say: Me? I'd never use {world.way_in}, that's a mug's way in. If that's what they used. I'm guessing.
      - id: jem.gasps
        on: gasp
        say: Ooh, it's nice from this side.
      - id: jem.is_walked_out_on
        on: be_walked_out_on
        say: Boring? I've been called some things, but they were all exciting.
      - id: jem.protests_innocence
        on: protest_innocence
        steps:
          - The one time! The one night of my life I didn't do anything!
          - That's what you get for going straight. Never again.
      - id: jem.brazens_it_out
        on: brazen_it_out
        say: Knowing's one thing and proving's another, Inspector. I've built a career on the gap.

      # About the village.
      - id: jem.waves
        on: greet.wave
        say:
          - Wotcher, {to}!
          - Morning, {to}! Want to buy nothing?
      - id: jem.nods
        on: greet.nod
        say: "{to}. Still about, then."
      - id: jem.idles
        on: idle
        fresh: true
        say:
          - That's not my pocket clucking.
          - Lovely morning. Shame to waste it on daylight.
          - Every four hours. I'm dead on my feet. No reason.
          - Private, that sign says. So I don't read it.
      - id: jem.broods
        on: idle
        when: is_low
        cooldown: 1m
        say: Give a dog a bad name. Might as well have had the sheep.
      - id: jem.is_pleased
        on: idle
        when: is_cheerful
        cooldown: 1m
        say: I feel that honest today, I could use a gate.
      - id: jem.holds_forth
        on: idle
        once: true
        commit: at_end
        resume: true
        bonus: 1
        chance: 40%
        steps:
          - text: Now, the way to take a pheasant is raisins.
            remember: is_holding_forth = true for 20s
          - You soak them in gin, lay a little trail, and wait.
          - Ten minutes, and he's got his wing round you, telling you you're his best friend.
          - Or so I've read.
      - id: jem.errands
        on: run_errand
        say:
          - text: Got to get back to the spinney. Something's due its, I've left something on.
            when: place != spinney
            remember: wants.walk(spinney) = true
          - text: Just going to count the trout. I think there's one too many.
            when: place != pond
            remember: wants.walk(pond) = true
          - text: Got a delivery for the back door of the inn.
            when: place != inn
            remember: wants.walk(inn) = true
          - text: The Major's expecting nothing. I'll take it round.
            when: place != lodge
            remember: wants.walk(lodge) = true
      - id: jem.is_pecked
        on: be_pecked
        urgency: 2
        say: Ow! You wait till Christmas!
      - id: jem.is_pecked_in_mid_flow
        on: be_pecked
        when: is_holding_forth or world.engaged == self
        urgency: 2
        say: Ow! That's the only bird in the parish I'm scared of. What was I denying?
