# This is no pack. The scenes of `beliefs`, `gossip` and `consensus` need something to have beliefs about,
# and those of `director` a storylet.
facts:
  stole: {type: flag, hidden: true}
  world.loot: {type: text, hidden: true, default: barn}
  gossip.scandal: {replace: true, type: number, args: topic, formula: [{if: '?topic == stole', is: 2}, 0]}
  # Only the scenes that are about it have the director at work.
  world.director.off: {replace: true, type: flag, default: true, set_by: game}
  restless: {type: flag, set_by: game}

actions:
  search_attic:
    duration: 1s
    outcomes: {found: {when: world.loot == attic}, empty: {when: world.loot != attic}}

rules:
  - {id: paces, on: storylet, when: restless, say: I can't sit here all day.}
