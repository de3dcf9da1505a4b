# Mrs Bunce, who keeps the inn.
rules:
  - who: bunce
    rules:
      # Meeting the inspector, and bringing up what has passed between them.
      - id: bunce.hail
        on: hail
        when: is_with_inspector and not case.has_met
        means: beckon
        say: Cooee! Inspector! Over here, my love, when you've a minute!
      - id: bunce.is_ignored
        on: unmet.address
        say: Well, I'll just stand here with my arm up, then.
      - id: bunce.meets
        on: hello
        when: not case.has_met
        priority: 2
        steps:
          - You'll be the inspector, I said you'd be thin, I'm Mrs Bunce, I keep the inn and everybody's spare keys, and isn't it dreadful, I haven't enjoyed a morning so much in years.
          - Have some gingerbread, there's always a bit in my apron, I drop it wherever I go.
      - id: bunce.hello
        on: hello
        say:
          - Back again, my love, you'll wear a groove.
          - There you are, I was just talking about you, nothing bad, well, nothing new.
      - id: bunce.hello_warmly
        on: hello
        when: likes_inspector
        say: There's my favourite policeman, or woman, I never like to look.
      - id: bunce.hello_coldly
        on: hello
        when: resents_inspector
        say: Oh. It's you.
      - id: bunce.recalls_accusation
        on: hello
        when: slur(self)
        priority: 1
        once: true
        say: Come to call me a thief again, have you, because I've told eleven people and they all think it's shocking.
      - id: bunce.recalls_snub
        on: hello
        when: cold_shoulder(self)
        priority: 1
        once: true
        say: Oh, I'm visible now, am I, that's nice, I did wonder if I'd died.
      - id: bunce.recalls_good_turn
        on: hello
        when: good_turn(self)
        priority: 1
        once: true
        say: I've had that little book in my apron ever since you brought it, I keep patting it.
      - id: bunce.recalls_rumour
        on: hello
        when: world.whispering(self)
        priority: 1
        once: true
        say: I hear I'm a burglar, and I hear it started with somebody from town, and I'm not looking at anyone.
      - id: bunce.recalls_secret
        on: hello
        when: case.has_owned_up
        priority: 1
        once: true
        say: I had a go at N while you were gone, it's only an M that's been ill.
      - id: bunce.goodbye
        on: goodbye
        say:
          - Mind how you go, my love, and if you hear anything you know where I am.
          - Off you go then, and eat something.

      # Ten o'clock.
      - id: bunce.claims_inn
        on: give_alibi
        when: story == inn
        say: At ten I was in the inn, where else, it was the darts, I was pulling pints and ducking.
      - id: bunce.claims_church
        on: give_alibi
        when: story == church
        say: At ten I was at choir in the church, I left the potboy with the darts, I'm an alto, or I was when we started.
      - id: bunce.saw_gideon
        on: saw.gideon
        say: Gideon was there, he said good evening, so he was in a chatty mood.
      - id: bunce.saw_quill
        on: saw.quill
        say: The vicar was there, poor lamb, holding the door for people till he was blue.
      - id: bunce.saw_finch
        on: saw.finch
        say: Miss Finch was there, I know because I sat up straight.
      - id: bunce.saw_pomfret
        on: saw.pomfret
        say: The Major was there, you could hear that from the next parish.
      - id: bunce.saw_jem
        on: saw.jem
        say: Jem was there, with something moving in his coat.
      - id: bunce.saw_crale
        on: saw.crale
        say: Mr Crale was there, keeping warm at somebody else's expense.
      - id: bunce.saw_nobody_else
        on: saw_nobody_else
        say: And that's everyone you'd care about, and I don't miss much.
      - id: bunce.is_vague
        on: be_vague
        say: As to who else was there I couldn't tell you, my love, I was talking.
      - id: bunce.leans_on_pal
        on: be_vague
        when: not was_in_company and pal->is_covering
        say: I didn't notice who else, but you ask {pal}, we were together the whole time, the whole time.
      - id: bunce.heckles
        on: heckle
        say: You never were, {from}, I was there and I'd have said hello!
      - id: bunce.retorts
        on: retort
        say: I was behind something!
      - id: bunce.recants
        on: recant
        steps:
          - Oh, all right, {pal} wasn't there, I only said so because I was asked so nicely, and at midnight, with such a face on.
          - I never asked where {pal} really was, and you can imagine what that's costing me.
      - id: bunce.stands_by_it
        on: stand_by_it
        say: As I live and breathe, my love, and I do a lot of both.

      # Grudges and tools.
      - id: bunce.complains_of_rent
        on: complain_of_crale
        when: grievance == rent
        say: Call on me, he came in the bar and doubled my rent, and then had a small sherry and asked me to put it on the slate.
      - id: bunce.complains_of_notice
        on: complain_of_crale
        when: grievance == notice
        say: He gave me notice, thirty years I've been there, I had my Albert laid out on that bar, and he wants it for a tea shoppe, with an E.
      - id: bunce.complains_of_insult
        on: complain_of_crale
        when: grievance == insult
        say: He said my beer was water and my gingerbread was roofing, in front of the coal man, and I was so upset I didn't speak for nearly a minute.
      - id: bunce.denies_quarrel
        on: deny_quarrel
        say: Not so as you'd notice, my love, we've never had a cross word, he charges for those.
      - id: bunce.denies_tool
        on: deny_tool
        say: Me, no, I never had a thing in my hands all night but a tea towel.
      - id: bunce.makes_an_excuse
        on: make_excuse
        say: Oh, that, well, I was only moving it, my love, it was in the way, you can't call that having it, did I tell you about my leg?
      - id: bunce.knows_no_more
        on: know_no_more_of_tools
        say: And that's all I know about tools, which isn't like me.

      # Gossip. The same lines serve for the inspector and for the neighbours.
      - id: bunce.tells_of_grievance
        on: gossip.tell
        when: gossip.topic == grievance
        say:
          - Now this mustn't go any further, but {gossip.about} had {gossip.value} from Mr Crale yesterday, and went quite white.
          - Did you hear, {gossip.about} got {gossip.value} off Mr Crale, on the doorstep, in broad daylight.
      - id: bunce.tells_of_tool
        on: gossip.tell
        when: gossip.topic == carried
        say:
          - There's {gossip.about}, going off last night with {gossip.value}, bold as you like, at eight o'clock.
          - Now what would {gossip.about} want with {gossip.value} at that time of night, that's what I keep asking, and everyone I ask says the same.
      - id: bunce.tells_of_prowler
        on: gossip.tell
        when: gossip.topic == had_a_prowler
        say: And {gossip.about} had a prowler in the night, came home and found the gate wide open, I'd have died.
      - id: bunce.tells_of_thief
        on: gossip.tell
        when: gossip.topic == took_goose
        say:
          - I'm not one to point the finger, but they do say it was {gossip.about} that took it, and I've always thought those eyes were close together.
          - It's going round that {gossip.about} had that goose, and I didn't start it, I'm only helping it along.
      - id: bunce.marvels
        on: marvel
        say:
          - No! Go on! Say it again, slower.
          - Well I never, and I shan't tell a soul, who's about?
      - id: bunce.has_no_news
        on: have_no_news
        say: Do you know, I've nothing you haven't heard, I feel quite faint.
      - id: bunce.clams_up
        on: clam_up
        say: I'm sure I never gossip. Not with some people.
      - id: bunce.names_source
        on: name_source
        say: I had it from {gossip.last_source(inspector)}, in the strictest confidence, so I've only told friends.
      - id: bunce.saw_it
        on: name_source
        when: gossip.last_source(inspector) == self
        say: Nobody told me, my love, I've got eyes, I saw it myself.
      - id: bunce.admits_prowler
        on: speak_of_prowler
        say: I wasn't going to say, because it looks so bad, but somebody was in my yard last night, and the barrels have been moved.
      - id: bunce.takes_a_hint
        on: take_a_hint
        say: No! Really? Wild horses wouldn't drag it out of me. Was there anything else, only I've got to pop out.
      - id: bunce.defends_pal
        on: take_a_hint
        when: world.whispered_about == $pal
        say: "{pal}? You wash your mouth out, I've known {pal} since before you were thought of."
      - id: bunce.warns_pal
        on: warn
        say: "{to}, my love, sit down, they're saying you took the goose, I came as soon as I'd told everybody."
      - id: bunce.hears_the_talk
        on: hear_the_talk
        say: Me? People are talking about me? So that's what it's like. I must just go and see to something.

      # Being helped, accused and snubbed.
      - id: bunce.gets_keepsake
        on: take_back_keepsake
        steps:
          - Oh! That's, yes, that's my niece's, she's very backward, give it here.
          - You didn't look inside, did you, no, you wouldn't, you're a dear, you ask me anything you like.
      - id: bunce.accepts_apology
        on: accept_apology
        say: Oh, go on, I can't keep it up, it's such hard work not talking to somebody.
      - id: bunce.is_bluffed
        on: be_bluffed
        say: Me! Me, that's never taken a thing in my life but an interest!
      - id: bunce.lets_slip
        on: be_bluffed
        when: took_goose and scruples > 5
        remember: case.let_slip = true
        say: Me! I never, and what would I want with {world.way_in}, I wouldn't know which end to, I mean, or whatever it was.
      - id: bunce.gasps
        on: gasp
        say: Oh, I wouldn't have missed this for a pension.
      - id: bunce.is_walked_out_on
        on: be_walked_out_on
        say: Boring! And I hadn't even got to my leg!
      - id: bunce.protests_innocence
        on: protest_innocence
        steps:
          - Me? Well. I don't know what to say.
          - No, I really don't. Is this what it's like for other people?
      - id: bunce.brazens_it_out
        on: brazen_it_out
        say: That's a lovely story, my love, and I shall enjoy telling it, but you can't prove it, can you, have some gingerbread.

      # About the village.
      - id: bunce.waves
        on: greet.wave
        say:
          - Cooee, {to}, you do look peaky!
          - "{to}, my love, just who I wanted!"
      - id: bunce.nods
        on: greet.nod
        say: "{to}."
      - id: bunce.idles
        on: idle
        fresh: true
        say:
          - Six dozen pasties for the fair, and if it's called off they're going in the wall.
          - I said to Albert, I said, there'll be trouble over that goose, and he's been dead nine years.
          - That cloud's the image of my sister.
          - A for apple, B for barrel. Just a song, my love.
      - id: bunce.broods
        on: idle
        when: is_low
        cooldown: 1m
        say: Thirty years of being nice to people, and where does it get you.
      - id: bunce.is_pleased
        on: idle
        when: is_cheerful
        cooldown: 1m
        say: I feel like a girl this morning, I might open a fresh barrel of something.
      - id: bunce.holds_forth
        on: idle
        once: true
        commit: at_end
        resume: true
        bonus: 1
        chance: 40%
        steps:
          - text: Now my Albert was had up once, over a marrow.
            remember: is_holding_forth = true for 20s
          - He'd been giving it beer, you see, through a wick, and it won, and then it went off in the tent.
          - They found the vicar's hat in Little Dimity, the old vicar, he was never the same.
          - So I do know about crime.
      - id: bunce.errands
        on: run_errand
        say:
          - text: I must get back, I've left the potboy in charge and he's frightened of the till.
            when: place != inn
            remember: wants.walk(inn) = true
          - text: I'll just run Gideon's gingerbread over, he gets low without it.
            when: place != forge
            remember: wants.walk(forge) = true
          - text: I'll pop by the school, no reason, I like the smell of chalk.
            when: place != school
            remember: wants.walk(school) = true
          - text: I'd better go and see where they've put my pasty stall.
            when: place != fairground
            remember: wants.walk(fairground) = true
      - id: bunce.is_pecked
        on: be_pecked
        urgency: 2
        say: Ow! Get off, you wicked bird, I've a dish that would fit you!
      - id: bunce.is_pecked_in_mid_flow
        on: be_pecked
        when: is_holding_forth or world.engaged == self
        urgency: 2
        say: Ow! Sage and onion, that's what you want! Now where had I got to?
