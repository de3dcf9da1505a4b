# Maud keeps the inn, and tells one piece of her story each day.
rules:
  - on: talk
    who: maud
    commit: at_end
    resume: Now, where had I got to?
    rules:
      - arc: true
        bonus: 1
        cooldown: {for: 1, in: world.day}
        rules:
          - id: maud_clock
            steps:
              - You'll be here about the mayor's watch.
              - from: Did you hear anything that night?
              - It's what I [b]didn't[/b] hear. [pause=0.8/]No nine o'clock bell.
              - remember: from->knows_clock_stopped = true

          - id: maud_slate
            steps:
              - Tock paid off his slate this morning. Four years of it.
              - choices:
                  - label: Ask where he got the money.
                    text: And where does a clock-winder find that sort of money?
                    say: I pour the beer, constable. I don't audit it.
                  - text: Good for him.
                    say: Good for me, you mean.
              - remember: from->knows_about_debt = true

          - id: maud_soft
            say: Go gently with him. That clock is all the family he has.

      - id: maud_busy
        say: [Come back tomorrow. I have pots on., "Not now, dear."]
