strict: true

events: [talk, accuse, bell, sleep]

characters:
  wren: {name: Wren, kind: player, facts: {gold: 12}}
  tock: {name: Tock}
  maud: {name: Maud}
  pim: {name: Pim}

facts:
  world.day: {type: number, default: 1}
  world.solved: flag
  gold: {type: number, default: 0, set_by: game}
  knows_clock_stopped: flag
  knows_about_debt: flag
  caught_tock_lying: flag
  offended: flag

rules:
  # The bell cuts into any talk. Those that have `resume` go on afterwards.
  - id: bell
    on: bell
    urgency: 1
    say: ["Mind your ears.", "That bell will be the end of me.", "[i]Every[/i] quarter of an hour."]

  - id: sleep
    on: sleep
    say: That's day {world.day} gone.
    remember: world.day += 1

  - id: nothing_to_say
    on: [talk, accuse]
    say: I've nothing to say to that.
