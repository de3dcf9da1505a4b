characters: {mara: {}, otis: {}}
rules:
  - on: see_zombie
    when: distance < 20 and health > 50
    say: A zombie. Leave it to me.
    then: {ask: anyone, on: warned}
  - on: warned
    say: Gladly.
