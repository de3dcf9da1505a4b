rules:
  - {id: making, on: make, say: ["More {good}, then.", "The {good} won't make itself. I've waited."]}
  - {id: eating, on: use, say: [That's better., Best I've made.]}
  - {id: reading_late, on: use, when: good == candles, say: One more page.}
  - {id: giving_away, on: give, say: ["Take some {good}, {to}. No, put that away.", "I overdid the {good}. I seem to keep doing it."]}
  - {id: giving_for_company, on: give, when: money > 66 and friends < 1.7, say: "Have some {good}, {to}. And stay a minute."}
  - {id: selling, on: sell, say: ["Fine {good}! Finer than it looks!", "Last of the {good}! Until the next lot!"]}
  - {id: asking, on: ask, say: "You wouldn't have any {good} going spare, {to}?"}
  - {id: buying, on: buy, say: "What do you want for your {good}, {to}?"}
  - {id: chatting, on: chat, say: [Rain later. Or else not., "They say the miller's bought a hat.", "How's the knee, {to}?"]}

  - {id: sparing, on: spare, say: "Have it, {to}."}
  - {id: sparing_gladly, on: spare, when: happiness > 0.1, say: "Have it, {to}, and welcome."}
  - {id: charging, on: charge, say: "Ten, {to}. And that's a neighbour's price."}
  - {id: refusing, on: refuse, say: [Not today., It's all promised.]}

  - {id: winning, on: take_a_chance.won, say: I've won the whole table's purses. Where's everyone going?}
  - {id: spending, on: take_a_chance.stood_a_round, say: Another round! What do you mean I've nothing left?}
