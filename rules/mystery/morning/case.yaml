# What the inspector has found out. Hearsay is not here: that is in the inspector's beliefs, with its source.
facts:
  world.has_begun: flag
  world.knows_way_in: flag
  world.has_goose: flag
  world.verdict: {one_of: [confessed, unproved, mistaken]}

  # These belong to the person that they are about.
  case.has_met: flag
  case.has_statement: flag
  case.has_named_company: flag
  case.heckled_by: character
  case.has_owned_up: flag
  case.haunt_showed: {one_of: [signs, nothing]}
  case.has_recanted: flag
  case.denied_quarrel: flag
  case.admitted_quarrel: flag
  case.denied_tool: flag
  case.explained_tool: flag
  case.let_slip: flag
  case.keepsake_is: {one_of: [lost, found, returned], default: lost}
  case.bolted_to: {kind: spot, note: where someone rushed off to on hearing a rumour about themselves}
  case.home_was_turned_over: flag

  vouches_for:
    type: flag
    args: other
    formula: believed.was_at(?other) == $story or (is_covering and pal == ?other)

  case.backed_by:
    type: character
    note: a witness who says that someone was where they claim
    any: witness
    default: nobody
    formula: [{if: '?witness->case.has_named_company and ?witness->vouches_for(self)', is: '?witness'}]

  # The lie shows when someone else has named all who were in that place, and this one is not among them.
  case.missed_by:
    type: character
    note: a witness who did not see someone where they claim to have been
    any: witness
    default: nobody
    formula:
      - {if: 'case.heckled_by == ?witness', is: '?witness'}
      - if: >-
          case.has_statement and ?witness->case.has_named_company and ?witness->story == $story
          and not ?witness->vouches_for(self)
        is: '?witness'

  case.is_backed: {type: flag, formula: case.backed_by != nobody}
  case.is_caught_out: {type: flag, formula: case.missed_by != nobody}
  case.is_worth_a_search:
    type: flag
    any: {runner: suspect}
    default: false
    formula: >-
      not case.home_was_turned_over
      and (inspector->believed.had_a_prowler(self) or ?runner->case.bolted_to == $home)

  # The four things that an accusation can rest on.
  proof.motive: {type: flag, formula: has inspector->believed.grievance(self)}
  proof.means:
    type: flag
    formula: >-
      case.let_slip
      or (world.knows_way_in and (inspector->believed.carried(self) == $world.way_in or owns == $world.way_in))
  proof.lie: {type: flag, formula: case.is_caught_out and case.haunt_showed != signs}
  proof.trace: {type: flag, formula: world.has_goose and habit == $world.trace}
