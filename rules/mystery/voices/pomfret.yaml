# Major Pomfret, retired.
rules:
  - who: pomfret
    rules:
      # Meeting the inspector, and bringing up what has passed between them.
      - id: pomfret.hail
        on: hail
        when: is_with_inspector and not case.has_met
        means: beckon
        say: You there! Inspector! Report!
      - id: pomfret.is_ignored
        on: unmet.address
        say: Cut dead. On parade. Extraordinary.
      - id: pomfret.meets
        on: hello
        when: not case.has_met
        priority: 2
        steps:
          - Pomfret. Major. Retired. Bad business. Goose gone. Morale low.
          - Mind the pipe? Drop ash everywhere. Late wife used to track me by it.
      - id: pomfret.hello
        on: hello
        say:
          - Inspector. At ease.
          - Back again. Good. Persistence. Won us the war.
      - id: pomfret.hello_warmly
        on: hello
        when: likes_inspector
        say: Ah! Best officer I've met. Mentioning you in dispatches.
      - id: pomfret.hello_coldly
        on: hello
        when: resents_inspector
        say: Name, rank and number. All you'll get.
      - id: pomfret.recalls_accusation
        on: hello
        when: slur(self)
        priority: 1
        once: true
        say: Called me a thief. In my day, pistols. Well. Stiff letter.
      - id: pomfret.recalls_snub
        on: hello
        when: cold_shoulder(self)
        priority: 1
        once: true
        say: Turned your back on a senior officer. Noted. Underlined.
      - id: pomfret.recalls_good_turn
        on: hello
        when: good_turn(self)
        priority: 1
        once: true
        say: Both spurs present. Jingling evenly. Your doing. Not forgotten.
      - id: pomfret.recalls_rumour
        on: hello
        when: world.whispering(self)
        priority: 1
        once: true
        say: Enemy propaganda going round. Subject, me. Traced it to your lines, Inspector.
      - id: pomfret.recalls_secret
        on: hello
        when: case.has_owned_up
        priority: 1
        once: true
        say: Been thinking. Real horse. Does it go up and down as well?
      - id: pomfret.goodbye
        on: goodbye
        say:
          - Carry on.
          - Dismiss. Good hunting.

      # Ten o'clock.
      - id: pomfret.claims_inn
        on: give_alibi
        when: story == inn
        say: Twenty-two hundred hours. The inn. Darts. Hit the board twice.
      - id: pomfret.claims_church
        on: give_alibi
        when: story == church
        say: Twenty-two hundred hours. The church. Choir. Finished first.
      - id: pomfret.saw_bunce
        on: saw.bunce
        say: Mrs Bunce. Continuous fire.
      - id: pomfret.saw_gideon
        on: saw.gideon
        say: The smith. Held his position.
      - id: pomfret.saw_quill
        on: saw.quill
        say: Padre. In retreat.
      - id: pomfret.saw_finch
        on: saw.finch
        say: Miss Finch. Should have been a general.
      - id: pomfret.saw_jem
        on: saw.jem
        say: Young Jem. Camouflaged.
      - id: pomfret.saw_crale
        on: saw.crale
        say: Crale. Occupying the best seat.
      - id: pomfret.saw_nobody_else
        on: saw_nobody_else
        say: No others. Called the roll myself.
      - id: pomfret.is_vague
        on: be_vague
        say: Others present? Couldn't say. Pipe smoke. Visibility nil.
      - id: pomfret.leans_on_pal
        on: be_vague
        when: not was_in_company and pal->is_covering
        say: Others, couldn't say. Apply to {pal}. Fully briefed.
      - id: pomfret.heckles
        on: heckle
        say: Rot, {from}! Was there myself! No sign of you!
      - id: pomfret.retorts
        on: retort
        say: Was lying low! Fieldcraft!
      - id: pomfret.recants
        on: recant
        steps:
          - Ah. Position untenable. {pal} not present. Said otherwise.
          - Comrade in a hole. Midnight. One doesn't ask. Shoot me if you like.
      - id: pomfret.stands_by_it
        on: stand_by_it
        say: Word of an officer. Whole evening. Never out of range.

      # Grudges and tools.
      - id: pomfret.complains_of_rent
        on: complain_of_crale
        when: grievance == rent
        say: Doubled the rent. On half pay. Worked it out. Leaves fourpence.
      - id: pomfret.complains_of_notice
        on: complain_of_crale
        when: grievance == notice
        say: Marching orders. One month. Nowhere to march to. Sister in Worthing. Rather not.
      - id: pomfret.complains_of_insult
        on: complain_of_crale
        when: grievance == insult
        say: Called me a tin soldier. Old windbag. Said the tiger was shop-bought. It was in a sale, but still.
      - id: pomfret.denies_quarrel
        on: deny_quarrel
        say: Nothing to report. All quiet on that front.
      - id: pomfret.needed_ladder
        on: explain_odd_job
        when: carried == ladder
        say: Had the church ladder. Flag stuck at half mast. People kept sending wreaths.
      - id: pomfret.needed_crowbar
        on: explain_odd_job
        when: carried == crowbar
        say: Had the forge crowbar. Dress boots. Got them on in June.
      - id: pomfret.needed_keys
        on: explain_odd_job
        when: carried == keys
        say: Had the inn's spare keys. Locked out of own lodge. Forgot the password.
      - id: pomfret.denies_tool
        on: deny_tool
        say: Self, no. Unarmed all evening.
      - id: pomfret.makes_an_excuse
        on: make_excuse
        say: Ah. That. Manoeuvres. Need to know.
      - id: pomfret.knows_no_more
        on: know_no_more_of_tools
        say: Report ends.

      # Gossip. The same lines serve for the inspector and for the neighbours.
      - id: pomfret.tells_of_grievance
        on: gossip.tell
        when: gossip.topic == grievance
        say:
          - Intelligence. {gossip.about}. Took {gossip.value} from Crale. Direct hit.
          - Casualty list. {gossip.about}. Cause, {gossip.value}. Crale again.
      - id: pomfret.tells_of_tool
        on: gossip.tell
        when: gossip.topic == carried
        say:
          - Twenty hundred hours. {gossip.about}. On the move. Carrying {gossip.value}.
          - Sighting. {gossip.about}, last night. Armed with {gossip.value}.
      - id: pomfret.tells_of_prowler
        on: gossip.tell
        when: gossip.topic == had_a_prowler
        say: "{gossip.about}. Perimeter breached overnight. Prowler. No sentry, of course."
      - id: pomfret.tells_of_thief
        on: gossip.tell
        when: gossip.topic == took_goose
        say: Word in the mess. {gossip.about}. Took the goose. Unconfirmed.
      - id: pomfret.marvels
        on: marvel
        say:
          - Good God!
          - Never! Ha! Knew it!
      - id: pomfret.has_no_news
        on: have_no_news
        say: No fresh signals. Lines quiet.
      - id: pomfret.clams_up
        on: clam_up
        say: Classified.
      - id: pomfret.names_source
        on: name_source
        say: Source, {gossip.last_source(inspector)}. Generally reliable.
      - id: pomfret.saw_it
        on: name_source
        when: gossip.last_source(inspector) == self
        say: Own reconnaissance. Saw it. These eyes.
      - id: pomfret.admits_prowler
        on: speak_of_prowler
        say: Confession. Potting shed entered last night. Kit disturbed. Kept quiet. Looks bad, losing a shed.
      - id: pomfret.takes_a_hint
        on: take_a_hint
        say: By George. Say no more. Careless talk. Shall warn everybody not to spread it.
      - id: pomfret.defends_pal
        on: take_a_hint
        when: world.whispered_about == $pal
        say: "{pal}? Sound as a bell! Withdraw that!"
      - id: pomfret.warns_pal
        on: warn
        say: "{to}! Bad news! You're the suspect! Whole village says so! Keep it quiet!"
      - id: pomfret.hears_the_talk
        on: hear_the_talk
        say: Me? Outrage! Must inspect something. At once. At the double.

      # Being helped, accused and snubbed.
      - id: pomfret.gets_keepsake
        on: take_back_keepsake
        steps:
          - My spur! Been walking in circles since Sunday.
          - Damned decent. In your debt. Any intelligence I have, yours.
      - id: pomfret.accepts_apology
        on: accept_apology
        say: Handsomely said. Armistice. Shake.
      - id: pomfret.is_bluffed
        on: be_bluffed
        say: Poppycock! Balderdash! And a third thing!
      - id: pomfret.lets_slip
        on: be_bluffed
        when: took_goose and scruples > 5
        remember: case.let_slip = true
        say: Poppycock! Never laid a finger on {world.way_in}! Or other equipment. Unspecified.
      - id: pomfret.gasps
        on: gasp
        say: Steady in the ranks!
      - id: pomfret.is_walked_out_on
        on: be_walked_out_on
        say: Boring! Haven't even started on Aldershot!
      - id: pomfret.protests_innocence
        on: protest_innocence
        steps:
          - Wrong man! Friendly fire!
          - Shall be writing to The Times. In capitals.
      - id: pomfret.brazens_it_out
        on: brazen_it_out
        say: Bold attack. No ammunition. Admit nothing. Good day.

      # About the village.
      - id: pomfret.waves
        on: greet.wave
        say:
          - "{to}! Morning! Splendid!"
          - Halt! Ah, {to}. Pass.
      - id: pomfret.nods
        on: greet.nod
        say: "{to}. Hrrmph."
      - id: pomfret.idles
        on: idle
        fresh: true
        say:
          - Parade at noon. Horse at noon. Plenty of time. Could rain.
          - Heels down. Elbows in. Which end's the withers?
          - That bunting's a shambles.
          - Pipe's out. Pipe's always out. Don't know where the ash comes from.
      - id: pomfret.broods
        on: idle
        when: is_low
        cooldown: 1m
        say: Old. That's the trouble. Nobody salutes.
      - id: pomfret.is_pleased
        on: idle
        when: is_cheerful
        cooldown: 1m
        say: Pom, pom, tiddly pom. Fine day for it. Whatever it is.
      - id: pomfret.holds_forth
        on: idle
        once: true
        commit: at_end
        resume: true
        bonus: 1
        chance: 40%
        steps:
          - text: Reminds me. Aldershot, nineteen-oh-four. Regimental mascot. Goat. Vanished.
            remember: is_holding_forth = true for 20s
          - Turned out the guard. Searched the town. Arrested a Frenchman.
          - Goat in the colonel's bed all along. Colonel hadn't noticed.
          - Moral in that. Never found it.
      - id: pomfret.errands
        on: run_errand
        say:
          - text: Returning to base. Elevenses.
            when: place != lodge
            remember: wants.walk(lodge) = true
          - text: Off to inspect the fairground. Roundabout especially.
            when: place != fairground
            remember: wants.walk(fairground) = true
          - text: Falling back on the inn. Medicinal.
            when: place != inn
            remember: wants.walk(inn) = true
          - text: Patrolling the spinney. Show the flag.
            when: place != spinney
            remember: wants.walk(spinney) = true
      - id: pomfret.is_pecked
        on: be_pecked
        urgency: 2
        say: Argh! Attack from the rear!
      - id: pomfret.is_pecked_in_mid_flow
        on: be_pecked
        when: is_holding_forth or world.engaged == self
        urgency: 2
        say: Argh! Sniper! Flesh wound. As I was saying.
