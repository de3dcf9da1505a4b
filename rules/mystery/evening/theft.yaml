# Eight to midnight. Whoever is most tempted wants the Silver Goose, and the planner works out how to get it.
facts:
  temptation:
    type: number
    formula:
      - {if: grievance == rent, is: $nerve - $attitude(crale) + $debts / 3}
      - {if: has grievance, is: $nerve - $attitude(crale)}
      - 0
  is_outdone: {type: flag, any: {other: suspect}, formula: '?other->temptation > $temptation', default: false}

  is_plotting: flag
  carried: {kind: tool, hidden: true, note: the tool that someone had last night}
  took_goose: {type: flag, hidden: true}
  had_a_prowler: {type: flag, hidden: true}
  is_in_position: flag
  is_inside: flag
  hiding_place: {kind: spot}
  world.way_in: {kind: tool, note: the tool that the thief used}
  world.goose_at: {kind: spot, note: where the goose is hidden}
  world.trace: {kind: trace, note: what the thief left with the goose}

actions:
  borrow.ladder: {needs: place == church, remember: carried = ladder, duration: 3s, when: not has carried}
  borrow.crowbar: {needs: place == forge, remember: carried = crowbar, duration: 3s, when: not has carried}
  borrow.keys: {needs: place == inn, remember: carried = keys, duration: 3s, when: not has carried}
  lie_in_wait: {needs: place == manor and has carried, remember: is_in_position = true, until: world.hour >= 10}
  break_in.ladder:
    needs: carried == ladder and place == manor and is_in_position
    remember: [is_inside = true, world.way_in = ladder]
    cost: $clumsiness(ladder)
    duration: 2s
  break_in.crowbar:
    needs: carried == crowbar and place == manor and is_in_position
    remember: [is_inside = true, world.way_in = crowbar]
    cost: $clumsiness(crowbar)
    duration: 2s
  break_in.keys:
    needs: carried == keys and place == manor and is_in_position
    remember: [is_inside = true, world.way_in = keys]
    cost: $clumsiness(keys)
    duration: 2s
  take_goose: {needs: is_inside, remember: took_goose = true, duration: 1s}
  stash:
    needs: place == $hiding_place
    remember: [world.goose_at = $hiding_place, world.trace = $habit]
    duration: 1s
    secret: true

goals:
  steal: {who: suspect, when: is_plotting, achieve: took_goose}
  hide_it: {who: suspect, when: world.hour == 11 and took_goose, perform: stash}

feelings:
  - id: gives_in_to_temptation
    on: strike
    who: suspect
    when: world.hour == 8 and has grievance and not is_outdone
    remember: is_plotting = true

  - id: picks_a_neighbour_to_hide_it_with
    on: take_goose
    as: doer
    any: {neighbour: suspect}
    when: pal != ?neighbour
    remember: hiding_place = $?neighbour->home

  # The neighbour finds the gate open, is afraid of how that will look, and tells only a pal.
  - id: finds_the_gate_open
    on: strike
    who: suspect
    when: world.hour == 14 and home == $world.goose_at
    remember: had_a_prowler = true
    script: 'raise("confide", #{to: get("pal"), spoken: true, had_a_prowler: true})'
