# What people say as they work. Hanne mothers everyone, Silas keeps accounts, Ede expects the worst,
# Oda wonders about things, and Bram makes speeches.
#
# `{good}` can be "bread" or "candles", so no verb or pronoun may agree with it, unless `select` picks the wording.
facts:
  spoke_lately: flag
  world.someone_spoke: flag
  piece: {type: text, formula: [{if: good == candles, is: candle}, {if: good == bread, is: loaf}, chop]}
  price_in_words: {type: text, formula: [{if: price($good) == 10, is: Ten}, {if: price($good) == 20, is: Twenty}, $price($good)]}

conditions:
  talkative: not spoke_lately and not world.someone_spoke
  hungry: hunger > 6
  broke: money < 15
  flush: money > 66
  lonely: friends < 1.7
  popular: friends > 4
  eating: good != candles
  had_a_gift: history.age(give, $to, self) < 600
  gave_already: history.age(give, self, $to) < 300
  was_refused: history.age(refuse, $to, self) < 1800
  was_charged: history.age(charge, $to, self) < 1800

rules:
  # Most work is done in silence: a remark rests the village briefly, its speaker for longer, and itself for hours.
  - when: talkative
    remember: [spoke_lately = true for 8m, world.someone_spoke = true for 70s]
    cooldown: 3h
    rules:
      - who: hanne
        rules:
          - id: hanne.makes
            on: make
            say: ["I'll just make enough {good} for me. And whoever calls. And their mother.", "Somebody's going to need {good}. They don't know it yet, poor lamb."]
          - {id: hanne.forgets_to_eat, on: make, when: eating and hungry, say: "Look at that, I've fed everyone but the cook."}
          - id: hanne.eats
            on: use
            when: eating
            say: ["I'll only have the burnt end. I've burnt both, to be safe.", "It never tastes the same when there's nobody to tell to sit up."]
          - {id: hanne.lights, on: use, when: good == candles, say: ["One in the window, in case anyone's lost. Or passing. Or in."]}
          - id: hanne.gives
            on: give
            say:
              - "Take some {good}, {to}. No, put that away. Put it away."
              - "You're looking thin, {to}. Have some {good}. {good, select, candles {Well, you'll look better by them.} other {I'll watch.}}"
              - "I overdid the {good} again, {to}. Eleven years running."
          - {id: hanne.gives_again, on: give, when: gave_already, say: ["I know I've just been, {to}, but you had a hand free.", "Only me again, {to}! Don't bolt the door, I'll use the window."]}
          - {id: hanne.feeds, on: give, when: eating and to->hunger > 6, say: "I could hear that stomach from the pump, {to}. Sit. Eat."}
          - {id: hanne.gives_to_the_stocked, on: give, when: to->stock($good) >= 8, say: "Nonsense, {to}, there's always room for more {good}. What do you keep in the bed?"}
          - {id: hanne.forgives, on: give, when: was_refused, bonus: 1, say: "Some {good} for you, {to}. I'm not one to remember being told no. At your own door. In the wind."}
          - id: hanne.sells
            on: sell.taken
            say: ["{price_in_words}, {to}, and I shan't sleep for taking it.", "Is that too much, {to}? It's too much. I'll bring you a pie."]
          - {id: hanne.fails_to_sell, on: sell.declined, say: "No? Quite right, pet. I'll leave some on the step later."}
          - id: hanne.chats
            on: chat
            say: ["How's the knee, {to}? No, the other one. I'd moved on from that one.", "I'm not one to gossip, {to}, so you'll have to start.", "They say the miller's bought a hat. At his age. With his ears."]
          - {id: hanne.is_broke, on: chat, when: broke and popular, say: "Not a penny in the house, {to}, and not a chair free either."}
          - {id: hanne.is_lonely, on: chat, when: lonely, say: "There you are, {to}! I'd started on the cat, and he's heard it all."}
          - id: hanne.invites_silas
            on: chat
            when: to == silas
            steps: ["Come to supper, Silas.", silas: "What does it cost?", "Nothing, pet.", silas: That's what it cost last time. I'm still paying.]
          - id: hanne.cheers_ede
            on: chat
            when: to == ede
            steps: ["Lovely morning, Ede!", ede: They all start that way.]

      - who: silas
        rules:
          - id: silas.makes
            on: make
            say: ["Six to the batch. I've tried seven. People noticed.", "More {good}. I pay myself nothing, and I still suspect I'm slacking."]
          - {id: silas.restocks, on: make, when: sold($good) > 15, say: "Can't keep {good} on the shelf. I may sell the shelf."}
          - {id: silas.changes_trade, on: make, when: good == candles and world.bread_dole, bonus: 1, say: ["Candles, then. Let the abbey try giving away daylight.", "Baker? You're thinking of someone else. I've always been in wax."]}
          - {id: silas.eats, on: use, when: eating, say: ["Eating the stock. My father would weep, if it were free.", "Twenty, that would have fetched. I shall chew it twenty times."]}
          - {id: silas.starves, on: use, when: eating and hungry, say: "I'd hoped to put this off until Thursday."}
          - {id: silas.lights, on: use, when: good == candles, say: "One candle, to go over what I spend on candles."}
          - id: silas.gives
            on: give
            say: ["Some {good}, {to}. No charge. Don't look at me while I do it.", "It's not a gift, {to}. It's a sample."]
          - {id: silas.gets_even, on: give, when: had_a_gift, say: "You gave me something, {to}. Here. Now we're strangers again."}
          - id: silas.sells
            on: sell.taken
            say: ["{price_in_words}. I'll count it again, {to}. It's not distrust, I just like to.", "A pleasure, {to}. That part's included.", "No returns, {to}. No remarks, either."]
          - {id: silas.sells_to_mott, on: sell.taken, when: to == mott, say: ["Not a word, Mott, and exact change. If only you had a sister.", "Good talk, Mott."]}
          - {id: silas.is_full, on: sell.taken, when: money > 95, say: ["The purse won't shut. I'd like a moment alone.", "Listen to that, {to}. Not a rattle. Too full."]}
          - {id: silas.fails_to_sell, on: sell.declined, say: ["Enough {good}? What sort of a word is enough?", "I walked here, {to}. That's shoe."]}
          - {id: silas.is_undercut, on: sell.declined, when: good == bread and world.bread_dole, say: ["Free bread. And they call themselves holy.", "Mine's better than the abbey's, {to}. You can taste the price."]}
          - {id: silas.doubts_the_trade, on: sell.declined, when: unsold($good) > 5, say: "There's no money in {good}. I've looked several times."}
          - id: silas.chats
            on: chat
            say: ["{to}. Weather. There, that's us caught up.", "The miller's hat cost nine. I'd have got it for six, and not bought it."]
          - {id: silas.is_broke, on: chat, when: broke, say: "Talk to me, {to}. It's all I can afford."}
          - {id: silas.keeps_score, on: chat, when: was_refused, say: "You said no to me, {to}. I thought it was nicely done."}
          - id: silas.duns_bram
            on: chat
            when: to == bram
            steps: ["You owe me four, Bram.", bram: "Double or nothing?", That's how it got to four.]

      - who: ede
        rules:
          - id: ede.makes
            on: make
            say: ["The {good} won't make {good, select, candles {themselves} other {itself}}. I've waited.", "More {good}. It only encourages tomorrow."]
          - {id: ede.eats, on: use, when: eating, say: ["Best I've made. It'll be downhill from here.", "That's another meal over with. How many can be left?"]}
          - {id: ede.starves, on: use, when: eating and hungry, say: "Too late to do any good, I expect."}
          - {id: ede.eats_the_dole, on: use, when: good == bread and world.bread_dole, say: "Abbey bread again. You can taste the forgiveness."}
          - {id: ede.lights, on: use, when: good == candles, say: ["There. Now I can see the damp.", "One more page. I want to be sure they all die."]}
          - id: ede.gives
            on: give
            say: ["Have some {good}, {to}. It saves you fighting over my things later.", "Some {good} for you, {to}. Don't thank me, you haven't tried {good, select, candles {them} other {it}}."]
          - {id: ede.repays, on: give, when: had_a_gift, say: "You were kind to me, {to}. Take this before it gets out of hand."}
          - {id: ede.sells, on: sell.taken, say: ["{price_in_words}. Well, it'll go toward the headstone.", "You're sure, {to}? Well. You were warned."]}
          - {id: ede.sells_to_mott, on: sell.taken, when: to == mott, say: ["You've the right idea, Mott. Say nothing, and wait for the roof to go.", "If a guest dies, Mott, I was never here."]}
          - {id: ede.fails_to_sell, on: sell.declined, say: ["No. I wouldn't either.", "I said nobody would want {good}. It's a comfort to be right."]}
          - id: ede.chats
            on: chat
            say: ["Rain later, {to}. Or else drought.", "That's a nasty cough you'll be getting, {to}.", "My grandmother had a hat like the miller's. Dead within forty years."]
          - {id: ede.is_flush, on: chat, when: flush, say: "I've money put by, {to}. So now there's burglars."}
          - {id: ede.is_popular, on: chat, when: popular, say: "Everyone's being nice to me, {to}. Has the doctor said something?"}
          - {id: ede.was_charged, on: chat, when: was_charged, bonus: 1, say: "Ten, you had off me, {to}. I don't grudge it. I just go over it at night."}
          - id: ede.warns_oda
            on: chat
            when: to == oda
            steps: ["I'm the elder by ten minutes, Oda.", oda: "What was it like?", Quiet. I didn't know when I was well off.]

      - who: oda
        rules:
          - id: oda.makes
            on: make
            say: ["I wonder who first thought of {good}, and what they were trying to do.", "Same recipe as last time, but facing north."]
          - {id: oda.makes_a_lot, on: make, when: made($good) > 10, say: "If I laid all my {good} end to end, I'd be asked to stop again."}
          - {id: oda.eats, on: use, when: eating, say: ["Just think. In an hour this will be Oda.", "It tastes different with one eye shut. Worse."]}
          - {id: oda.starves, on: use, when: eating and hungry, say: "Oh, it was hunger! I thought I was having an idea."}
          - {id: oda.lights, on: use, when: good == candles, say: ["Where does the dark go? I've checked under the bed, and some of it's there.", "The longer I keep it, the shorter it gets. Like Grandfather."]}
          - id: oda.gives
            on: give
            say: ["Hold this {piece}, {to}. For ever, I mean.", "Have some {good}, {to}. I want to see what happens."]
          - {id: oda.repays, on: give, when: had_a_gift, say: "You gave to me, {to}, and now I give to you. If we go fast enough, we'll both be rich."}
          - {id: oda.sells, on: sell.taken, say: ["So you get the {good}, and I get these little pictures of the king.", "{price_in_words}! It works every time. I can't think why."]}
          - {id: oda.sells_to_mott, on: sell.taken, when: to == mott, say: ["Are you saving your words up, Mott? Will it be one long one?", "Blink if you're pleased, Mott. There! Or was that an ordinary one?"]}
          - {id: oda.fails_to_sell, on: sell.declined, say: ["Then I've taken the {good} for a walk.", "What if I came in again, taller?"]}
          - id: oda.chats
            on: chat
            say: ["Do geese know it's Tuesday, {to}? They act as if they do.", "I've been counting the sheep, {to}, but I keep losing the afternoon.", "Has anyone seen the miller and his hat in different places?"]
          - {id: oda.is_lonely, on: chat, when: lonely, say: "Can you see me, {to}? Oh, good. That's one theory gone."}
          - {id: oda.studies_the_dole, on: chat, when: world.bread_dole, say: "I've built a chair out of abbey bread, {to}. It gets better every day."}
          - {id: oda.was_refused, on: chat, when: was_refused, bonus: 1, say: "That no you gave me, {to}. Was it the ordinary kind? I'm collecting them."}
          - id: oda.asks_ede
            on: chat
            when: to == ede
            steps: ["What if Mother mixed us up, and I'm you?", ede: Then I'm very sorry.]
          - id: oda.asks_silas
            on: chat
            when: to == silas
            steps: ["Silas, what's money for?", silas: Getting more., "And then?", silas: Go and play somewhere else.]

      - who: bram
        rules:
          - id: bram.makes
            on: make
            say: ["These hands were made for dice, and look at them. Making {good}.", "Honest toil! I've heard so much about it."]
          - {id: bram.eats, on: use, when: eating, say: ["A banquet! In the sense that I am sitting down.", "My compliments to the chef. He's had a hard life."]}
          - {id: bram.eats_alone, on: use, when: eating and flush and lonely, say: "A table for one. The head of it, mind."}
          - {id: bram.lights, on: use, when: good == candles, say: "I'd burn the candle at both ends, but I've pawned one."}
          - {id: bram.gives, on: give, say: ["Accept this {piece}, {to}, with the compliments of the house. I am the house.", "For you, {to}! Tell people. Tell them I was casual about it."]}
          - id: bram.gives_for_company
            on: give
            when: flush and lonely
            say: ["Have some {good}, {to}. And stay a minute. I've got chairs now.", "What is gold, {to}, with nobody to watch you have it? Take some {good}."]
          - {id: bram.sells, on: sell.taken, say: ["Sold, to the face of great discernment!", "You've robbed me, {to}. Come again."]}
          - id: bram.sells_when_broke
            on: sell.taken
            when: money < 40 and popular
            say: ["{price_in_words}! The foundation of my next fortune.", "Bless you, {to}. It costs a terrible lot, being loved."]
          - {id: bram.fails_to_sell, on: sell.declined, say: ["History will judge you, {to}. History wanted {good}.", "Cut the cards for it, {to}? No? You've played me before."]}
          - id: bram.chats
            on: chat
            say: ["I have a system, {to}. It only needs the dice to read it.", "Did I ever tell you how I lost a windmill, {to}? It wasn't even mine.", "That was my hat, you know. The miller had three sixes."]
          - {id: bram.is_grateful, on: chat, when: had_a_gift, say: "I shall remember your kindness in my will, {to}. It's mostly remembering."}
          - id: bram.promises_hanne
            on: chat
            when: to == hanne
            steps: ["When my ship comes in, Hanne, you shall have silk.", hanne: "We're sixty miles from the sea, pet.", Hence the delay.]
          # He rolls every few minutes, and would otherwise talk of nothing else.
          - cooldown: 1h
            rules:
              - id: bram.wins
                on: take_a_chance.won
                say: ["I've won the whole table's purses! Where's everyone going?", "Sixes again! Don't be like that. Come back. Bring the stool.", "Rich! And so peaceful in here, suddenly."]
              - id: bram.spends
                on: take_a_chance.stood_a_round
                say: ["Another round! What do you mean, that was the last of it?", "Drinks for my dearest friends! And you, sir, what's your name?", "Ruined! Mott, the same again for everybody."]

      # Requests. The answers are in answers.yaml.
      - on: ask.put
        remember: forget asked_quietly
        rules:
          - {id: hanne.asks, who: hanne, say: ["Could you spare some {good}, {to}? I had plenty, and then I met people.", "It's not for me, {to}, but have you any {good}?"]}
          - {id: silas.asks, who: silas, say: ["Any {good} you were going to throw out, {to}? Aim at me.", "I hear people give {good} away, {to}. Show me how it's done."]}
          - {id: ede.asks, who: ede, say: ["You won't have any {good}, {to}.", "I've come to be refused some {good}, {to}."]}
          - {id: oda.asks, who: oda, say: ["There's a gap on my shelf, {to}, just the shape of your {good}.", "If I asked you for {good}, {to}, what would happen?"]}
          - {id: bram.asks, who: bram, say: ["{to}! How would you like to invest some {good} in me?", "I find myself between {good, select, candles {candles} bread {loaves} other {chops}}, {to}."]}
          - {id: oda.asks_again, who: oda, when: was_refused, say: "Any {good}, {to}? You said no before, but we were both younger."}
          - {id: bram.asks_again, who: bram, when: was_refused, say: "{to}, I bring you a chance to redeem yourself. It involves {good}."}
      - on: buy.put
        remember: forget asked_quietly
        rules:
          - {id: hanne.buys, who: hanne, say: "I'd like some {good}, {to}, and I'm paying, so don't fight me."}
          - {id: silas.buys, who: silas, say: "What's the least you'd take for {good}, {to}? Think lower."}
          - {id: ede.buys, who: ede, say: "How much for {good}, {to}? Break it to me all at once."}
          - {id: oda.buys, who: oda, say: "I've some coins, {to}. Can you turn them into {good}?"}
          - {id: bram.buys, who: bram, say: "Your finest {good}, {to}! Or whatever's next to that."}
