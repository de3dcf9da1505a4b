# Four strangers are trying to reach the last ferry out of Port Ansel.
# This file says who they are and what there is to know. The other files say what they say.

strict: true

events:
  - see_zombie
  - see_horde
  - see_lurker
  - see_item
  - reload
  - kill
  - friendly_fire
  - take_damage
  - go_down
  - revived
  - healed
  - see_body
  - arrive
  - idle
  - talk
  - hear_radio
  - greet

facts:
  # The game keeps these up to date.
  health: {type: number, default: 100, set_by: game}
  ammo: {type: number, default: 50, set_by: game}
  weapon: {one_of: [pistol, shotgun, rifle, axe], default: pistol, set_by: game}
  has_medkit: {type: flag, set_by: game}
  world.place: {one_of: [motel, market, church, pier], default: motel, set_by: game}
  world.alive: {type: number, default: 4, set_by: game}
  world.raining: {type: flag, set_by: game}

  # These come with an event.
  distance: {type: number, set_by: game}
  item: {one_of: [medkit, ammo_box, shotgun, axe, coffee], set_by: game}
  headshot: {type: flag, set_by: game}
  body: {type: character, set_by: game}

  # The rules keep these.
  kills: {type: number, default: 0}
  bragged: {type: flag}
  grudge: {type: number, default: 0} # toward someone, as in grudge($from)
  trust: {type: number, default: 0}
  saved_by: {type: character}
  wanted: {type: text}
  world.danger: {type: flag}
  world.brags: {type: number, default: 0}
  world.route: {one_of: [undecided, streets, sewers], default: undecided}

  mood: {roll: 1..100}

  # The Polish lines need this. They are model-translated, and no native speaker has read them.
  gender: {one_of: [female, male], set_by: game}

# The game spawns these.
kinds: [guard]

characters:
  # Ran the harbour ferry for nineteen years, and still gives orders like it.
  mara: {name: Mara, kind: survivor, facts: {weapon: shotgun, gender: female}}
  # A retired chemistry teacher who keeps bees, and is worried about them.
  otis: {name: Otis, kind: survivor, facts: {has_medkit: true, gender: male}}
  # A bicycle courier, nineteen, who knows every short cut and fears none of them.
  june: {name: June, kind: survivor, facts: {weapon: axe, gender: female}}
  # An insurance adjuster. He has seen a lot of total losses.
  dev: {name: Devraj, kind: survivor, facts: {weapon: rifle, gender: male}}

conditions:
  hurt: health < 40
  dying: health < 15
  close: distance < 5
  calm: not world.danger
  alone: world.alive == 1
  low_on_ammo: ammo < 10 and weapon != axe
