# The Leaky Anchor, on a Friday. Try it: quip play rules/bar
strict: true
use: [occ, manners, relationships, director]

events: [bump, bite, bark, order, tell_joke]

facts:
  # By Saturday, most of Friday is forgiven.
  attitude: {replace: true, args: other, range: -10..10, drifts: 2h}
  # The director starts something when the room has been flat for this many seconds.
  world.director.lull: {replace: true, type: number, default: 240}
  world.director.calm: {replace: true, type: number, default: 2}

characters:
  player: {name: Sam, kind: regular}
  bob: {name: Bob, kind: regular, facts: {attitude(player): 1}}
  greta: {name: Greta, kind: bartender}
  mort: {name: Mort, kind: regular, traits: humourless}
  ida: {name: Ida, kind: regular, traits: humourless, facts: {attitude(bob): 7}}
  rex: {name: Rex, facts: {off.mind: true}}
