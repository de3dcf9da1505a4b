# The Leaky Anchor, on a Friday. Try it: quip play rules/bar
strict: true
use: [occ, manners]

events: [bump, bite, bark, order, tell_joke]

characters:
  player: {name: Sam}
  bob: {name: Bob, facts: {attitude(player): 1}}
  greta: {name: Greta, kind: bartender}
  mort: {name: Mort, traits: humourless}
  ida: {name: Ida, traits: humourless, facts: {attitude(bob): 7}}
  rex: {name: Rex, facts: {off.mind: true}}
