# Tock winds the clock. His questioning is one rule, which reads from top to bottom.
rules:
  - id: questioning
    on: talk
    who: tock
    when: not world.solved
    resume: As I was saying.
    steps:
      - if: offended
        steps: [Back again. Keep your purse shut this time.]
        else: [What do you want?]
      - label: hub
      - choices:
          - id: ask_nine
            text: Where were you at nine?
            steps:
              - Up here, winding. I heard her strike.
              - if: from->knows_clock_stopped
                steps:
                  - from: She didn't strike. She stopped at eight.
                  - wait: 2s
                  - text: I may have stepped out.
                    remember: from->caught_tock_lying = true
                  - {ask: anyone, on: overhear_lie}
                else:
                  - from: I see.
              - goto: hub
          - id: ask_slate
            text: I hear that you've paid Maud.
            when: from->knows_about_debt
            once: true
            say: An aunt died. [pause=1/]A distant one.
            goto: hub
          - id: bribe
            text: Here, for your trouble.
            when: from->gold >= 10
            show: always
            tags: costs_gold
            say: Put that away.
            remember: offended = true
          - id: leave
            text: That's all.
      - call: goodbye

  - id: goodbye
    steps:
      - say: [Mind the step., Shut the hatch behind you.]
      - {return: true, when: not from->caught_tock_lying}
      - And constable? It [i]was[/i] only a step.

  # Whoever is in earshot may have a word to put in.
  - {id: pim_pipes_up, on: overhear_lie, who: pim, say: "Stepped out to the pawnshop, he did!"}

  - id: accusation
    on: accuse
    who: tock
    when: not world.solved
    steps:
      - from: You took the mayor's watch.
      - {goto: confession, when: from->caught_tock_lying and from->knows_about_debt}
      - Prove it.

  - id: confession
    steps:
      - It lay on my bench for a month, and he never once asked after it.
      - What becomes of the clock, if you take me?
      - timeout: 8s
        choices:
          - id: arrest
            text: Someone else will wind her.
            default: true
            steps:
              - She drags in damp weather. Tell them that.
              - do: {arrest: {who: tock}}
          - id: mercy
            text: Buy it back by Sunday, and I was never here.
            steps:
              - I haven't the money.
              - choices:
                  - id: lend
                    text: Take mine.
                    when: from->gold >= 10
                    show: always
                    remember: from->gold -= 10
                    say: I said to put that away. [pause=1.5/]Thank you.
                  - id: shrug
                    text: Then find another aunt.
      - remember: world.solved = true
