# This is no pack. The scenes of `beliefs`, `gossip` and `consensus` need something to have beliefs about.
facts:
  stole: {type: flag, hidden: true}
  world.loot: {type: text, hidden: true, default: barn}
  gossip.scandal: {replace: true, type: number, args: topic, formula: [{if: '?topic == stole', is: 2}, 0]}

actions:
  search_attic:
    duration: 1s
    outcomes: {found: {when: world.loot == attic}, empty: {when: world.loot != attic}}
