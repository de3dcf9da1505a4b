# What two people say to each other when the inspector is standing by. Each plays only if both are in earshot.
rules:
  - on: idle
    once: true
    bonus: 2
    rules:
      - id: banter.bunce_and_gideon
        who: bunce
        steps:
          - bunce: You're quiet this morning, Gideon, is it the goose, it's the goose, isn't it, I'm the same, I can hardly get a word out.
          - gideon: Noticed.
          - bunce: There, you see, it helps to talk.
      - id: banter.bunce_and_quill
        who: bunce
        steps:
          - bunce: Vicar, is it a sin to enjoy a burglary?
          - quill: I think that it depends how much, Mrs Bunce.
          - bunce: Then I'd better come twice on Sunday.
      - id: banter.finch_and_bunce
        who: finch
        steps:
          - finch: Mrs Bunce, your board says that today's soup is Thursday.
          - bunce: The potboy does the board, dear, I've mislaid my glasses.
          - finch: For thirty years. You might try behind the clock.
      - id: banter.pomfret_and_bunce
        who: pomfret
        steps:
          - pomfret: Mrs Bunce. My slate. What's the damage?
          - bunce: Two pounds four, Major, but there's no hurry, I only mention it to people.
          - pomfret: Ah. Explains the looks.
      - id: banter.bunce_and_jem
        who: bunce
        steps:
          - bunce: That chicken you sold me had a very long tail, Jem.
          - jem: It's a French breed, Ma.
          - bunce: Well, it had shot in it, so they must have been at war again.
      - id: banter.quill_and_gideon
        who: quill
        steps:
          - quill: Gideon, that thing in your shed that isn't mine. Is it keeping dry?
          - gideon: Put a blanket on her.
          - quill: Oh, how kind. Whoever's it is will be so pleased.
      - id: banter.finch_and_gideon
        who: finch
        steps:
          - finch: You once wrote me a composition on the rain, Gideon. You were eight. I have kept it.
          - gideon: Four out of ten, you gave it.
          - finch: The spelling was four out of ten.
      - id: banter.pomfret_and_gideon
        who: pomfret
        steps:
          - pomfret: Smith. This horse, for the parade. Quiet sort of animal?
          - gideon: Only bit the one man.
          - pomfret: Ah. Good. Lately?
      - id: banter.jem_and_gideon
        who: jem
        steps:
          - jem: If I wanted a key made, Gideon, off a bit of soap, for a friend?
          - gideon: No.
          - jem: That's what I told him.
      - id: banter.finch_and_quill
        who: finch
        steps:
          - finch: Your sermon had three conclusions, Mr Quill, and no beginning.
          - quill: I'm so sorry. Which did you like best?
          - finch: The last.
      - id: banter.pomfret_and_quill
        who: pomfret
        steps:
          - pomfret: Padre. Prayer for a man about to be thrown from a height. Got one?
          - quill: There's one for those at sea.
          - pomfret: Have to do. Pond's on the route.
      - id: banter.jem_and_quill
        who: jem
        steps:
          - jem: Vicar, when it says the fowls of the air, it doesn't say whose, does it?
          - quill: Well, no. Not in so many words.
          - jem: That's what I like about religion.
      - id: banter.pomfret_and_finch
        who: pomfret
        steps:
          - pomfret: Odd thing, Miss Finch. Telephone bill. Forty calls to Newmarket. Don't know a soul there.
          - finch: It will be the damp, Major.
          - pomfret: Ah. Thought so.
      - id: banter.finch_and_jem
        who: finch
        steps:
          - finch: If a man has six pheasants, Jem, and a keeper takes away four, what has he left?
          - jem: Eleven, Miss. He's not looked in my trousers.
          - finch: I always said that you had ability.
      - id: banter.pomfret_and_jem
        who: pomfret
        steps:
          - pomfret: You, boy. Good with animals. How does one make a horse stop?
          - jem: Mostly they stop when you've come off, Major.
          - pomfret: Automatic. Capital.
      - id: banter.quill_and_crale
        who: quill
        steps:
          - quill: Mr Crale, I've come to say that we're all thinking of you.
          - crale: Naturally. What are you all thinking?
          - quill: Oh. I hadn't expected you to ask.
