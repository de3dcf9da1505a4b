# The notebook has no state of its own. A game peeks at these rules, and shows what they would say.
# The events that begin `page.` are about the suspect who is passed as `from`.
events: [page.alibi, page.grudge, page.tool, page.habit, page.talk, clue.way_in, clue.goose, clue.verdict]
allow: no-fallback # A page starts blank.

rules:
  - who: notebook
    duration: 0.1s
    rules:
      - id: notes.alibi.seen
        on: page.alibi
        when: from->case.is_backed
        priority: -1
        say: Not asked yet. At {from->story}, says {from->case.backed_by}.
      - on: page.alibi
        when: from->case.has_statement
        rules:
          - {id: notes.alibi.unchecked, say: "Says {from->story}. Nobody has confirmed it."}
          - {id: notes.alibi.backed, priority: 1, when: from->case.is_backed, say: "At {from->story}, says {from->case.backed_by}."}
          - id: notes.alibi.missed
            priority: 2
            when: from->case.is_caught_out
            tags: suspicious
            say: "Says {from->story}, but {from->case.missed_by} did not see {from} there."
          - id: notes.alibi.changed
            priority: 3
            when: from->case.has_owned_up
            tags: suspicious
            say: "Lied. Now says {from->haunt}. Search there."
          - id: notes.alibi.no_signs
            priority: 4
            when: from->case.haunt_showed == nothing
            tags: suspicious
            say: "Lied. Now says {from->haunt}, but left no sign there."
          - id: notes.alibi.cleared
            priority: 4
            when: from->case.haunt_showed == signs
            tags: cleared
            say: "Lied, but really was at {from->haunt}."

      - on: page.grudge
        rules:
          - {id: notes.grudge.denied, when: from->case.denied_quarrel, say: Says there was no quarrel.}
          - priority: 1
            when: from->proof.motive
            rules:
              - id: notes.grudge.heard
                say: "Had {inspector->believed.grievance($from)} from Mr Crale. Source: {inspector->belief.source(grievance, $from)}."
              - id: notes.grudge.admitted
                when: from->case.admitted_quarrel
                bonus: 1
                say: "Had {inspector->believed.grievance($from)} from Mr Crale, and admits it."
              - id: notes.grudge.hidden
                when: from->case.denied_quarrel
                say: "Denies it, but had {inspector->believed.grievance($from)} from Mr Crale. Source: {inspector->belief.source(grievance, $from)}."

      - on: page.tool
        rules:
          - {id: notes.tool.denied, when: from->case.denied_tool, say: Says none.}
          - {id: notes.tool.kept, priority: 0.5, when: from->case.has_met and has from->owns, say: "Keeps {from->owns}."}
          - priority: 1
            when: has inspector->believed.carried($from)
            rules:
              - id: notes.tool.heard
                say: "Had {inspector->believed.carried($from)}, says {inspector->belief.source(carried, $from)}."
              - id: notes.tool.admitted
                when: from->case.explained_tool
                say: "Borrowed {inspector->believed.carried($from)} for an odd job."
              - id: notes.tool.hidden
                when: from->case.denied_tool
                tags: suspicious
                say: "Denies it, but had {inspector->believed.carried($from)}, says {inspector->belief.source(carried, $from)}."
          - id: notes.tool.let_slip
            priority: 2
            when: from->case.let_slip
            tags: suspicious
            say: "Knew that the thief used {world.way_in}, without being told."

      - {id: notes.habit, on: page.habit, when: from->case.has_met, say: "Leaves {from->habit} about."}

      - on: page.talk
        rules:
          - id: notes.talk.keepsake
            priority: 3
            when: from->case.keepsake_is == found
            say: I have {from}'s {from->keepsake} to give back.
          - {id: notes.talk.recanted, when: from->case.has_recanted, say: "Lied to cover for {from->pal}."}
          - id: notes.talk.rumour
            priority: 1
            when: inspector->believed.took_goose($from)
            say: "Did it, says {inspector->belief.source(took_goose, $from)}. That is only talk."
          - id: notes.talk.bolted
            priority: 2
            when: has from->case.bolted_to
            say: Heard the rumour, and rushed to {from->case.bolted_to}.
          - id: notes.talk.prowler
            priority: 4
            when: inspector->believed.had_a_prowler($from) and not world.has_goose
            say: "Had a prowler last night. Search {from->home}."

      - on: clue.way_in
        rules:
          - {id: notes.way_in.unknown, say: "The goose was taken at ten. How did the thief get into the manor?"}
          - {id: notes.way_in, when: world.knows_way_in, say: "The goose was taken at ten, by someone who had {world.way_in}."}
      - on: clue.goose
        rules:
          - {id: notes.goose.missing, say: The goose has not been found.}
          - {id: notes.goose, when: world.has_goose, say: "It was hidden at {world.goose_at}, and the thief left {world.trace} with it."}
      - on: clue.verdict
        rules:
          - id: notes.confessed
            when: world.verdict == confessed
            say: Case closed. {world.theft.thief} took the Silver Goose, and has said so.
          - id: notes.unproved
            when: world.verdict == unproved
            say: Not proven. It was {world.theft.thief}, but you could not make it stick.
          - id: notes.mistaken
            when: world.verdict == mistaken
            say: Wrong! You accused {world.accused}, and it was {world.theft.thief}.
