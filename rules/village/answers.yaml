# Answers to a request. These have no cooldown, since a question that was heard should not be left hanging.
facts:
  asked_quietly: flag

feelings:
  # A request counts as unspoken, and gets an unspoken answer, unless a line goes with it.
  - {id: asks_quietly, on: [ask.put, buy.put], as: doer, remember: asked_quietly = true for 30s}

rules:
  - when: not to->asked_quietly
    rules:
      - on: spare
        rules:
          - {id: hanne.spares, who: hanne, say: ["Of course, pet. Take the basket too. Are you warm enough?", "Oh, {to}, I thought you'd never ask!"]}
          - {id: silas.spares, who: silas, say: ["Here. Quickly, before I come round.", "Yes. I'm writing this down, but yes."]}
          - {id: ede.spares, who: ede, say: ["Go on. I shan't be needing much, the way I feel.", "Here. That's the unlucky shelf cleared."]}
          - {id: oda.spares, who: oda, say: ["Here. Come back and tell me what happened.", "Take one. Not that one, I've named it."]}
          - {id: bram.spares, who: bram, say: ["Yours, {to}! I never could keep anything.", "Help yourself, and think of me as a sort of duke."]}
          - {id: bram.spares_gladly, who: bram, when: happiness > 0.1, say: "With all my heart, {to}! I'm on a streak."}
          - {id: hanne.waves_money_away, who: hanne, when: offered_by($to), say: "Money! In my kitchen! Help yourself, and then wash your hands."}
          - {id: silas.waves_money_away, who: silas, when: offered_by($to), say: "Keep your money. Who said that? Was that me?"}

      - on: charge
        rules:
          - {id: hanne.charges, who: hanne, say: ["Ten, pet. Put it under the jug, where I can't see it.", "Call it ten, and I'll feel dreadful for free."]}
          - {id: silas.charges, who: silas, say: ["Ten. And that's a neighbour's price.", "Ten. It was nine, but you looked hopeful."]}
          - {id: ede.charges, who: ede, say: ["Ten. We'll both regret it.", "Ten. It'll be twelve when the war comes."]}
          - {id: oda.charges, who: oda, say: ["Ten. It's how many fingers I had free.", "Ten, please. The round ones."]}
          - {id: bram.charges, who: bram, say: ["To you, {to}, ten. To anyone else, also ten, but coldly.", "Ten! I have creditors to feed."]}

      - on: refuse
        rules:
          - {id: hanne.refuses, who: hanne, say: ["Oh, {to}, everything's promised. Some things twice.", "I can't, pet. Don't look at me, I'll cry."]}
          - {id: silas.refuses, who: silas, say: ["No. You can have that for nothing.", "No. Shut the gate, you're letting the air out."]}
          - {id: ede.refuses, who: ede, say: ["No. It's best you get used to it.", "I'm saving up for when things get worse."]}
          - {id: oda.refuses, who: oda, say: ["No. Ooh, I've not tried that one today.", "I can't. I'm seeing how long things keep."]}
          - {id: bram.refuses, who: bram, say: ["Alas, {to}! All I own is riding on a horse.", "Ask me for anything else, {to}. Tomorrow."]}

      - on: refuse
        when: stock($wanted_by($to)) < 1
        rules:
          - {id: hanne.has_none, who: hanne, say: ["I've no {wanted_by($to)} left, pet. Would a hug do? It's coming anyway.", "Out of {wanted_by($to)}! Me! Don't tell a soul, {to}."]}
          - {id: silas.has_none, who: silas, say: ["I've no {wanted_by($to)}. That information is usually a penny.", "No {wanted_by($to)}. A pity. I'd have enjoyed refusing."]}
          - {id: ede.has_none, who: ede, say: ["No {wanted_by($to)} here either. So it's started.", "I've no {wanted_by($to)}. I find it saves running out."]}
          - {id: oda.has_none, who: oda, say: ["I've no {wanted_by($to)}, but I can show you where I'd keep some.", "No {wanted_by($to)}. Unless I'm not looking in the right way."]}
          - {id: bram.has_none, who: bram, say: ["Half my {wanted_by($to)}, {to}, gladly! I have none, so take both halves.", "I had {wanted_by($to)}, {to}. I also had two pairs, and he had three."]}
