# Ordinary dialogue. A game's line is said by the one who starts it, and its outcome's by the one who answers.
# All of it is `fresh`, so nobody says a thing to the same person again that day while there is anything else to say.
rules:
  - fresh: 1d
    rules:
      - id: compliment
        on: kindly.compliment
        say:
          - Good jacket, {to}. It has opinions.
          - You were the only one who made sense in history, {to}.
          - I like whatever you did to your hair. On purpose?
          - Your volcano was the best one, {to}. The ceiling will get over it.
          - You've got very tidy handwriting for someone so angry.
          - That thing you said in assembly? People are quoting it.
      - {id: compliment_shyly, on: kindly.compliment, when: shy, say: [Your bag is a good... size., "I wrote down a nice thing to say to you, {to}. It's in my other blazer."]}
      - {id: compliment_cattily, on: kindly.compliment, when: catty, say: ["You look almost rested, {to}.", "That colour's doing its best for you."]}
      - id: compliment_taken
        on: kindly.compliment.accepted
        say: [Oh. Thanks!, Say it louder. People should know., That's made my morning., I'm going to think about that in physics., Go on. I've a minute.]
      - id: compliment_doubted
        on: kindly.compliment.refused
        say: ["What do you want, {from}?", I haven't got any gum., Is somebody filming this?]

      - id: lunch
        on: kindly.share_lunch
        say:
          - I have too many chips, {to}, and nobody to blame.
          - Is anyone sitting here?
          - Swap you half of this for half of whatever that was.
          - My dad's made the sandwiches again. I need a witness.
          - It's the beige one today, {to}. Nobody should face it alone.
          - I've got two spoons and one trifle.
      - id: lunch_with_the_downcast
        on: kindly.share_lunch
        when: to->embarrassed or to->heartbroken
        say: ["You can't eat in the stairwell for ever, {to}.", "I've saved you the seat that faces the wall.", "No questions, {to}. Only crumble."]
      - id: lunch_shared
        on: kindly.share_lunch.accepted
        say: [Shove up., Only if I get the crispy ones., I was saving you a seat anyway., Mind the wet bit., You carry the tray., "Go on, then. Bring ketchup."]
      - id: lunch_alone
        on: kindly.share_lunch.refused
        say: [My bag's sitting there., I've just eaten. I'm only holding this., I'm at a working lunch.]

      - id: confide
        on: kindly.confide
        say:
          - Can I tell you something, {to}? You can't make the face.
          - I still can't do long division. I've been getting by on confidence.
          - It was me who set off the sprinklers, {to}. I was making toast.
          - Do you ever think that everyone else got a leaflet?
          - We might be moving house. Nobody's said. They've just started being nice.
      - id: confide_heartbreak
        on: kindly.confide
        when: heartbroken
        say: ["I'm fine, {to}. I'd like to be fine near you for a bit.", I've listened to one song forty times. It's not even a good one.]
      - id: confide_a_crush
        on: kindly.confide
        any: crush
        when: romance(?crush) >= 5 and ?crush != $to and not dating(?crush)
        say: ["It's {?crush}. Don't look. Why did you look?", "I know {?crush}'s whole timetable, {to}. By accident."]
      - id: listens
        on: kindly.confide.accepted
        say: [No face. Go on., I've got until the bell., I'd sort of guessed., That's going nowhere. I can't even keep a plant., Oh. Come here.]
      - {id: will_not_listen, on: kindly.confide.refused, say: [Isn't there a counsellor for that?, I'd rather not know things., We're not really at that stage.]}

      - id: study
        on: kindly.study
        say:
          - Did you understand question four? Did anyone?
          - Library later? I'll bring the good pens.
          - Test me on the kings. I've got as far as a Henry.
          - If you do the odd numbers, {to}, I'll do the even.
          - What's an oxbow lake for?
      - id: study_offered
        on: kindly.study
        when: brainy and not to->brainy
        say: ["I can do you photosynthesis in five minutes, {to}.", "I've made you a diagram, {to}. It folds out.", You've been carrying the one. It doesn't go there.]
      - {id: study_agreed, on: kindly.study.accepted, say: [Yes. Save me., Deal. No flash cards., Twenty minutes. Then I'm lying on the floor., Bring crisps., I'll find the book. I had a book.]}
      - {id: study_declined, on: kindly.study.refused, say: [I'd rather fail., I work better in a panic., I'm busy not doing it.]}

      - id: chat_up
        on: romantic.chat_up
        say:
          - I keep ending up in your corridor. It's nowhere near my lessons.
          - Is that seat taken? Are you?
          - I'd pick you first for rounders, {to}, and I've seen you play.
          - Have you got a map? I'm doing geography and I've lost mine. That's all.
          - You make the fire drill worth it.
      - {id: chat_up_badly, on: romantic.chat_up, when: shy, say: [You have a very good... timetable., Hello. That was it., I like your... both of them. Shoes.]}
      - id: sweet_talk
        on: romantic.chat_up
        when: dating($to)
        bonus: 1
        say: [I missed you all through double maths., I wrote your name on my shoe. In pen., I've saved you the green one., "Walk me to chemistry, {to}. Slowly."]
      - {id: blushes, on: romantic.chat_up.accepted, say: [That was terrible. Do another., Stop it. Not really., I'm only red because of the radiator., Keep talking., You're an idiot. Wait for me after.]}
      - {id: unmoved, on: romantic.chat_up.refused, say: [Was that aimed at me?, I'm going to pretend that was a cough., You're in front of my locker.]}
      - {id: unavailable, on: romantic.chat_up.refused, when: attached and not dating($from), say: "I'm with someone, {from}. You've met them."}

      - id: ask_out
        on: romantic.ask_out
        say: ["Do you want to do something on Friday, {to}? With me, I mean.", "There's a film on. I'm told that it's long and dark.", "I've two tickets for the bus, {to}. It could go anywhere."]
      - {id: ask_to_the_dance, on: romantic.ask_out, when: world.dance_announced, say: "There's a dance, {to}. I'm told that it takes two."}
      - {id: says_yes, on: romantic.ask_out.accepted, say: [I thought you'd never get to the end of that sentence. Yes., Yes. Sorry. Finish asking., All right. But I pick the sweets.]}
      - {id: says_yes_quietly, on: romantic.ask_out.accepted, when: cheat or from->cheat, say: Yes. But not anywhere with windows.}
      - {id: says_no, on: romantic.ask_out.refused, say: [I'm busy. That day and the others., No. Good effort., I'm washing my dog.]}
      - {id: says_no_gently, on: romantic.ask_out.refused, when: warm or friend($from), say: "Oh, {from}. I like you too much to say yes."}

      - id: word_put_in
        on: romantic.put_in_a_word
        steps:
          - $wingman: You know who's underrated, {from}? Don't look now.
          - self: I'm just standing here.
      - {id: word_taken, on: romantic.put_in_a_word.accepted, say: I had noticed. A bit.}
      - {id: word_wasted, on: romantic.put_in_a_word.refused, say: "I can see you, {from}."}

      - id: insult
        on: rude.insult
        say:
          - I love how you'll just wear anything, {to}.
          - We were talking about you. It didn't take long.
          - It's brave of you to keep putting your hand up.
          - Were you away yesterday, {to}? It was lovely.
          - You've got one of those faces. Have you kept the receipt?
          - I'd explain it, {to}, but I've only got until June.
      - {id: insult_a_cheat, on: rude.insult, when: to->cheat, say: "Do you keep a rota, {to}, or is it first come, first served?"}
      - {id: insult_an_ex, on: rude.insult, when: ex($to), say: ["I want my jumper back, {to}. And my Tuesdays.", "I've been so well since you, {to}."]}
      - id: insult_for_a_friend
        on: rude.insult
        any: friend
        when: friend(?friend) and history.turns(rude, $to, ?friend) <= 20
        say:
          - {text: "Talk to {?friend} like that again, and I'll read out your poems.", position: first}
          - "{?friend} is worth six of you, {to}, and I've checked the working."
          - Pick on someone your own size. I've got a woodlouse here.
      - {id: wounded, on: rude.insult.accepted, say: [Right. Thanks., I have to go and look at my locker., That's... no. Fine., I've got something in my eye. It's you., Okay.]}
      - {id: comeback, on: rude.insult.refused, say: [Did you practise that?, You'll think of a better one in the bath., Is that the lot?, "Sorry, {from}, I was thinking about soup.", Six out of ten.]}

      - id: gang_up
        on: rude.gang_up
        steps:
          - $leader: [Look who it is., Oh good. The entertainment's here., There's a toll on this corridor., Don't go. We were just getting to you., What have we got here?]
          - $sidekick: [Yeah. Look., Tell them what you said before. About the shoes., Do the walk. You do it better than they do., Yeah., Good one.]
          - $to: [Does it take two of you?, Just let me past., Do you share the brain or take turns?, I'm going to be late., One day I'll be your dentist.]

      - id: brag
        on: showy.brag
        say:
          - I don't like to mention the regionals.
          - They've asked me to be in the prospectus.
          - My cousin's in a band, {to}. You won't have heard of them yet.
          - I didn't even revise.
          - The caretaker knows my name. In a good way.
      - {id: impressed, on: showy.brag.accepted, say: [Seriously? You?, I'd be unbearable if that were me., Can I tell people that I know you?, That's annoyingly good.]}
      - {id: unimpressed, on: showy.brag.refused, say: [You've said., And yet here you are in the same corridor., Does your mum know?, I'll alert the papers.]}

      - id: joke
        on: showy.joke
        say:
          - The canteen has named the stew. That's how you get attached.
          - I asked for an extension. They said that I could have the annexe.
          - My report says that I'm going places. It suggests a few.
          - I got nought in music. He says that it's a rest.
          - Lost property's got my coat. It's happier there.
          - I told the careers woman that I wanted to be left alone. She's looking into lighthouses.
      - {id: laughs, on: showy.joke.accepted, do: laugh, say: [That's so stupid., I hate that I liked that., Milk came out of my nose., I'm stealing that.]}
      - {id: silence_falls, on: showy.joke.refused, say: [Is there more?, Hm., I'll laugh at home.]}

      - id: sorry
        on: apologise
        say: ["I was foul to you, {to}. I'd like to stop.", "What I said, {to}. I'd like it back, if you've finished with it.", I've brought you a flapjack. It's an apology. Don't check the date.]
      - {id: forgiven, on: apologise.accepted, say: [You were horrible. Come here., All right. You're on probation., I'd only written two pages about it.]}
      - {id: not_forgiven, on: apologise.refused, say: [Noted., Try again next term., I'm not done being right.]}

      - {id: it_is_over, on: break_up, say: ["I think we should see other corridors, {to}.", "It's not you, {to}. It's more how you are."]}
      - {id: it_is_over_cheat, on: break_up, when: to->cheat, say: "I can count, {to}. I got as far as two."}

  - fresh: 1d
    rules:
      - {id: stews, on: stew, say: [I'm not in a mood. This is my face., I've thought of what I should have said., One day they'll all need references.]}
      - {id: daydreams, on: daydream, say: [Sorry. I was miles away. It was nice there., Somebody in this school must be waiting for me. Statistically.]}
  - {id: keeps_it_in, on: [stew, daydream], bonus: -1}
