# The people and places of Long Dimity. The README says how the files fit together.
strict: true
use: [gossip, manners]

characters:
  bunce:
    name: Mrs Bunce
    kind: suspect
    note: Landlady of the Duck and Ladle, fifty-five. Warm, and never comes to a full stop if she can help it.
    facts: {home: inn, place: inn, haunt: school, habit: crumbs, keepsake: primer, owns: keys}
  gideon:
    name: Gideon
    kind: suspect
    note: The blacksmith, forty. Slow and deep. He pays for each word.
    facts: {home: forge, place: forge, haunt: pond, habit: crumbs, keepsake: pencil, owns: crowbar}
  quill:
    name: Mr Quill
    kind: suspect
    note: The vicar, thirty-five. He apologises for each sentence before it is over.
    facts: {home: church, place: church, haunt: forge, habit: peppermint, keepsake: goggles, owns: ladder}
  finch:
    name: Miss Finch
    kind: suspect
    note: The schoolmistress, sixty. Exact, dry, and marking your work.
    facts: {home: school, place: school, haunt: lodge, habit: peppermint, keepsake: pocketbook}
  pomfret:
    name: Major Pomfret
    kind: suspect
    note: Retired, sixty-five. Talks like a telegram, at the top of his voice.
    facts: {home: lodge, place: lodge, haunt: fairground, habit: ash, keepsake: spur}
  jem:
    name: Jem
    kind: suspect
    note: The poacher, twenty-five. Quick, cheerful, and admits nothing.
    facts: {home: spinney, place: spinney, haunt: spinney, habit: ash, keepsake: bottle}
  crale:
    name: Mr Crale
    kind: landlord
    note: Owns every roof in the village, seventy. Believes that he is much loved.
    facts: {home: manor, place: manor}
  gander:
    name: The gander
    note: A real goose, with a grudge against everyone.
    facts: {place: pond, off.beliefs: true, off.norms: true}
  inspector:
    name: Inspector
    kind: player
    note: The player, of any age or gender. Not in the village until the morning.
    facts: {off.mind: true, off.suggestions: true, off.goals: true, off.emotions: true}
  # These three have no `place`, so they are in earshot everywhere.
  tansy:
    name: Tansy
    note: The village constable, nineteen. Born here, unimpressed, and enjoying herself hugely.
    facts: {off.mind: true}
  notebook: {name: Notebook, note: "The inspector's notes, which are shown and never spoken.", facts: {off.mind: true}}
  clock: {name: The church clock, facts: {off.beliefs: true, off.norms: true, off.emotions: true}}

things:
  church: {name: the church, kind: spot}
  manor: {name: the manor, kind: spot}
  lodge: {name: the lodge, kind: spot}
  school: {name: the school, kind: spot}
  fairground: {name: the fairground, kind: spot}
  inn: {name: the inn, kind: spot}
  spinney: {name: the spinney, kind: spot}
  pond: {name: the pond, kind: spot}
  forge: {name: the forge, kind: spot}

  ladder: {name: the church ladder, kind: tool}
  crowbar: {name: the forge crowbar, kind: tool}
  keys: {name: the inn's spare keys, kind: tool}

  rent: {name: a rent rise, kind: wrong}
  notice: {name: notice to quit, kind: wrong}
  insult: {name: a string of insults, kind: wrong}

  crumbs: {name: gingerbread crumbs, kind: trace}
  peppermint: {name: peppermint papers, kind: trace}
  ash: {name: pipe ash, kind: trace}

  primer: {name: alphabet book, kind: belonging}
  pencil: {name: silver pencil, kind: belonging}
  goggles: {name: pair of goggles, kind: belonging}
  pocketbook: {name: little red book, kind: belonging}
  spur: {name: spur, kind: belonging}
  bottle: {name: baby's bottle, kind: belonging}

facts:
  place: {kind: spot, limits_earshot: true, set_by: game, note: where someone is now}
  home: {kind: spot, note: where someone lives}
  haunt: {kind: spot, note: where someone slips off to in secret}
  habit: {kind: trace, note: what someone leaves behind wherever they go}
  keepsake: {kind: belonging, note: what someone has lost}
  owns: {kind: tool, note: the tool that someone keeps}
  pal: {type: character, note: someone's best friend}
  world.engaged: {type: character, note: whom the inspector is talking to}

  # All who are in a place see what happens there.
  mind.perceives: {replace: true, type: flag, formula: true}

events: [arrive_on_foot]

# A game has only to draw each character at their `place`.
actions:
  walk:
    args: {spot: spot}
    needs: world.engaged != self
    remember: place = ?spot
    duration: 2s
    uses: legs
    script: raise("arrive_on_foot")

# Play with `--locale en-XA` to see how a longer language would fit.
translations: {en-XA: pseudo}
