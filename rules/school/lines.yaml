# Ordinary dialogue. A game's line is said by the one who starts it, and its outcome's by the one who answers.
rules:
  - id: compliment
    on: kindly.compliment
    say:
      - Good jacket, {to}. It has opinions.
      - You were the only one who made sense in history, {to}.
      - I like whatever you did to your hair. On purpose?
  - {id: compliment_taken, on: kindly.compliment.accepted, say: [Oh. Thanks!, Say it louder. People should know., That's made my morning.]}
  - {id: compliment_doubted, on: kindly.compliment.refused, say: "What do you want, {from}?"}

  - id: lunch
    on: kindly.share_lunch
    say:
      - I have too many chips, {to}, and nobody to blame.
      - Is anyone sitting here?
  - {id: lunch_shared, on: kindly.share_lunch.accepted, say: [Shove up., Only if I get the crispy ones., I was saving you a seat anyway.]}
  - {id: lunch_alone, on: kindly.share_lunch.refused, say: My bag's sitting there.}

  - {id: confide, on: kindly.confide, say: "Can I tell you something, {to}? You can't make the face."}
  - {id: confide_heartbreak, on: kindly.confide, when: heartbroken, say: "I'm fine, {to}. I'd like to be fine near you for a bit."}
  - {id: listens, on: kindly.confide.accepted, say: [No face. Go on., I've got until the bell.]}
  - {id: will_not_listen, on: kindly.confide.refused, say: Isn't there a counsellor for that?}

  - {id: study, on: kindly.study, say: [Did you understand question four? Did anyone?, Library later? I'll bring the good pens.]}
  - {id: study_offered, on: kindly.study, when: brainy and not to->brainy, say: "I can do you photosynthesis in five minutes, {to}."}
  - {id: study_agreed, on: kindly.study.accepted, say: [Yes. Save me., Deal. No flash cards.]}
  - {id: study_declined, on: kindly.study.refused, say: I'd rather fail.}

  - {id: chat_up, on: romantic.chat_up, say: [I keep ending up in your corridor. It's nowhere near my lessons., Is that seat taken? Are you?]}
  - {id: chat_up_badly, on: romantic.chat_up, when: shy, say: You have a very good... timetable.}
  - {id: sweet_talk, on: romantic.chat_up, when: dating($to), bonus: 1, say: [I missed you all through double maths., I wrote your name on my shoe. In pen.]}
  - {id: blushes, on: romantic.chat_up.accepted, say: [That was terrible. Do another., Stop it. Not really.]}
  - {id: unmoved, on: romantic.chat_up.refused, say: Was that aimed at me?}
  - {id: unavailable, on: romantic.chat_up.refused, when: attached and not dating($from), say: "I'm with someone, {from}. You've met them."}

  - {id: ask_out, on: romantic.ask_out, say: "Do you want to do something on Friday, {to}? With me, I mean."}
  - {id: ask_to_the_dance, on: romantic.ask_out, when: world.dance_announced, say: "There's a dance, {to}. I'm told that it takes two."}
  - {id: says_yes, on: romantic.ask_out.accepted, say: I thought you'd never get to the end of that sentence. Yes.}
  - {id: says_yes_quietly, on: romantic.ask_out.accepted, when: cheat or from->cheat, say: Yes. But not anywhere with windows.}
  - {id: says_no, on: romantic.ask_out.refused, say: I'm busy. That day and the others.}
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
  - {id: insult_a_cheat, on: rude.insult, when: to->cheat, say: "Do you keep a rota, {to}, or is it first come, first served?"}
  - id: insult_for_a_friend
    on: rude.insult
    any: friend
    when: friend(?friend) and history.turns(rude, $to, ?friend) <= 20
    say: Talk to {?friend} like that again, and I'll read out your poems.
  - {id: wounded, on: rude.insult.accepted, say: [Right. Thanks., I have to go and look at my locker.]}
  - {id: comeback, on: rude.insult.refused, say: [Did you practise that?, You'll think of a better one in the bath.]}

  - id: gang_up
    on: rude.gang_up
    steps:
      - $leader: [Look who it is., Oh good. The entertainment's here.]
      - $sidekick: [Yeah. Look., Tell them what you said before. About the shoes.]
      - $to: [Does it take two of you?, Just let me past.]

  - {id: brag, on: showy.brag, say: [I don't like to mention the regionals., They've asked me to be in the prospectus.]}
  - {id: impressed, on: showy.brag.accepted, say: [Seriously? You?, I'd be unbearable if that were me.]}
  - {id: unimpressed, on: showy.brag.refused, say: [You've said., And yet here you are in the same corridor.]}

  - id: joke
    on: showy.joke
    say:
      - The canteen has named the stew. That's how you get attached.
      - I asked for an extension. They said that I could have the annexe.
      - My report says that I'm going places. It suggests a few.
  - {id: laughs, on: showy.joke.accepted, do: laugh, say: [That's so stupid., I hate that I liked that.]}
  - {id: silence_falls, on: showy.joke.refused, say: [Is there more?, Hm.]}

  - {id: sorry, on: apologise, say: "I was foul to you, {to}. I'd like to stop."}
  - {id: forgiven, on: apologise.accepted, say: You were. Come here.}
  - {id: not_forgiven, on: apologise.refused, say: Noted.}

  - {id: it_is_over, on: break_up, say: "I think we should see other corridors, {to}."}
  - {id: it_is_over_cheat, on: break_up, when: to->cheat, say: "I can count, {to}. I got as far as two."}
