# When the corridor has been peaceful for too long, the `director` pack has one of these happen to someone who fits it.
rules:
  - on: storylet
    fresh: true
    rules:
      - id: note_read_out
        any: crush
        when: romance(?crush) >= 4 and not dating(?crush)
        cooldown: 1d
        say: That note wasn't for reading out, sir. No, "{?crush}" is a kind of... plant.
        remember: [embarrassed = true for 1h, standing -= 1.5, '?crush->romance(self) += 1']
      - id: lucky_goal
        when: standing <= 4
        cooldown: 2d
        say: [It went in? Off my face? Does that count?, I only put my hand up to yawn. And it was the right answer!]
        remember: [standing += 3, standing.rest += 0.5]
      - id: comeuppance
        when: standing >= 7
        cooldown: 2d
        say: [Who left a mop there? Stop filming!, That is not my mother at the gate. Those are not my pyjamas.]
        remember: [standing -= 3, standing.rest -= 0.5, embarrassed = true for 1h]
      - id: paired_off
        any: partner
        when: attitude(?partner) <= -2
        cooldown: 1d
        steps:
          - self: ["They've put me with {?partner} for the project.", "Detention, and it's just me and {?partner}."]
          - ?partner: [I'm not thrilled either. Do you want half a biscuit?, I'll do the talking if you do the glue.]
        remember: ['attitude.rest(?partner) += 1.5', '?partner->attitude.rest(self) += 1.5']
      - id: borrowed_and_broken
        any: owner
        when: '?owner->friend(self)'
        cooldown: 2d
        steps:
          - self: ["{?owner}, you know your headphones? You know how there were two sides?", "{?owner}, I may have told one or two people. Or a year group."]
          - ?owner: [Don't talk to me until Thursday., I'd like to be on my own. Near anyone else.]
        remember: ['?owner->attitude.rest(self) -= 1.5', '?owner->attitude(self) -= 3', '?owner->trust(self) -= 2']
      - id: notices_someone
        any: other
        when: not attached and attitude(?other) >= 2 and romance(?other) < 2
        cooldown: 2d
        say: ["Has {?other} always had that laugh?", "I've just lent {?other} my best pen. Why did I do that?"]
        remember: romance(?other) += 3
