# What the regulars talk about when the director asks for something. The lines are `fresh` and have no cooldown, so the
# room gets through them all before it hears one again, and it never falls silent for want of one.
rules:
  - on: storylet
    fresh: true
    rules:
      - id: greta_observes
        who: greta
        say:
          - That barrel's been on since the regatta. I think it's breeding.
          - Whoever's feeding Rex pickled eggs can take him home.
          - The ferry's in. Or that's the ceiling again.
          - I had a customer once who asked for a menu.
          - The brewery wants us to do brunch. I've told them we do crisps.
          - That isn't a water feature. It's the gents.
          - Somebody's left a set of teeth in the lost property. They've had three enquiries.
          - My father built this bar out of a wreck. Some nights it remembers.
          - I've put the clock ten minutes fast. It's the only thing in here that hurries.
          - The health inspector came on Tuesday. He's still under the weather.
          - There's a pie in that cabinet older than the cabinet.
          - I was going to be a dancer. Then somebody said, mind the bar a minute.
      - id: mort_reflects
        who: mort
        say:
          - High water's at four minutes past. It was six minutes yesterday.
          - This stool is shorter than it was.
          - I've been reading the side of this beer mat. It has an error.
          - There are forty-one tiles behind the bar. There were forty-two.
          - I wrote to the council about the bollard. They have acknowledged it.
          - That isn't a herring gull. People say that it is.
          - I had a holiday once. It overran.
          - The new timetable is the old timetable with a puffin on it.
          - This is not a full pint. I'm not complaining. I'm keeping a record.
          - It's exactly a year since it was this time last year. Nobody has said anything.
          - I've had my barometer looked at. It was right all along.
          - They call it a free house. I have never found it so.
      - id: ida_recalls
        who: ida
        say:
          - My mother was married from this bar. Twice.
          - It was herring as far as you could see, in those days. We hated it.
          - I only come in for the quiet.
          - The sea came up to that picture rail once. Old Pascoe finished his drink.
          - I was Carnival Queen, you know. There was a lot of flu that year.
          - We had a whale in the harbour when I was six. The mayor made it a speech.
          - My Albert sat on that stool for thirty years. I've not had the dent taken out.
          - You could get drunk for a shilling, and be sorry for nothing.
          - There was a piano there. We burned it in the bad winter, and it never sounded better.
          - I swam to the point and back at your age. I'd missed the bus.
          - They've made the chapel into flats. I hope they like a draught.
          - I knew your grandmother. I shan't say any more.
      - id: bob_holds_forth
        who: bob
        say:
          - I've had an idea for a business. It's like the ferry, but on time.
          - You know I nearly had a trial for the county? They'd moved the ground.
          - The boat's nearly finished. It only wants a bottom.
          - My brother-in-law's got a yacht. Well, he's got a hat.
          - I'm on a diet. This is the light ale.
          - I saw a seal this morning with exactly your expression, Mort.
          - They say the lighthouse is for sale. Think of the stairs, though.
          - I could have been harbour master. It's all who you know, and they knew me.
          - I've started running. Only to the corner, and it was raining.
          - If I won the pools I wouldn't change. I'd have this stool re-covered.
      - id: sam_wonders
        who: player
        say:
          - Has that fish on the wall always been looking at me?
          - I only came in to ask the way.
          - What's actually in an Old Barnacle? No, don't.
          - Is the floor meant to slope like that?
          - I've been here three years. Am I a regular yet?
          - Does anyone ever win that raffle?
          - Who's the man in the photograph? And what's he got hold of?
          - I said I'd be home by eight. I didn't say which.

  # Two people, and what one thinks of the other.
  - on: storylet
    any: {other: regular}
    cooldown: 2h
    per: world
    rules:
      - id: asks_after
        who: [bob, ida, player]
        when: attitude(?other) > 1
        steps:
          - {say: ["How's that knee, {?other}?", "You look done in, {?other}.", "You're quiet tonight, {?other}."]}
          - {who: '?other', say: [Mustn't grumble. I'm going to., Ask me after this one., I've been worse. I've been to Grimsby.]}
      - id: has_a_dig
        who: regular
        when: attitude(?other) < -1
        steps:
          - {say: ["Is that a new coat, {?other}? Was there no one to stop you?", "Some of us are trying to drink, {?other}.", "You're in my light, {?other}."]}
          - {who: '?other', say: [I'll ignore that., And a very good evening to you., There are other pubs. Not near.]}
