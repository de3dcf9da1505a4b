# The menu that stands in for walking about, in the terminal and the studio. A game with a map does not use it.
facts:
  world.picked: character
  world.bound: {kind: spot}
  is_anyone_about: {type: flag, any: {villager: suspect}, formula: '?villager->place == $inspector->place', default: false}

events: [play]

rules:
  - id: plays
    on: play
    steps:
      - {wait: 100s, when: world.hour < 14}
      - goto: title

  - id: title
    who: tansy
    steps:
      - notebook: The case of the Silver Goose. Type a number to choose.
      - choices: [Get off the bus.]
      - call: begins
      - goto: village

  - id: village
    who: tansy
    resume: true
    steps:
      - if: has world.verdict
        steps: [{ask: notebook, on: clue.verdict}, end: true]
      - choices:
          - text: Question somebody.
            steps:
              - choices:
                  - {text: "Mrs Bunce, at {bunce->place}.", remember: world.picked = bunce}
                  - {text: "Gideon, at {gideon->place}.", remember: world.picked = gideon}
                  - {text: "Mr Quill, at {quill->place}.", remember: world.picked = quill}
                  - {text: "Miss Finch, at {finch->place}.", remember: world.picked = finch}
                  - {text: "Major Pomfret, at {pomfret->place}.", remember: world.picked = pomfret}
                  - {text: "Jem, at {jem->place}.", remember: world.picked = jem}
                  - {text: "Mr Crale, at {crale->place}.", remember: world.picked = crale}
              - call: follows_someone
              - {ask: $world.picked, on: talk, facts: {from: inspector}}
          - text: Search somewhere.
            steps:
              - choices:
                  - {text: The manor., remember: world.bound = manor}
                  - {text: The church., remember: world.bound = church}
                  - {text: The inn., remember: world.bound = inn}
                  - {text: The forge., remember: world.bound = forge}
                  - {text: The school., remember: world.bound = school}
                  - {text: The lodge., remember: world.bound = lodge}
                  - {text: The spinney., remember: world.bound = spinney}
                  - {text: The pond., remember: world.bound = pond}
                  - {text: The fairground., remember: world.bound = fairground}
              - call: goes_there
              - call: searches
          - text: Wait at {inspector->place}, and listen.
            script: 'raise("turn_up", #{from: "inspector"})'
            steps:
              - if: is_anyone_about
                steps: [wait: 25s, {ask: self, on: remark}]
                else: [There's nobody here to overhear. We'd do better where there are two of them., wait: 10s]
          - text: Read the notebook.
            steps: [call: reads_the_notebook]
          - text: Talk to Tansy, or make an accusation.
            steps: [call: consults]
      - {goto: village, release: true}

  - id: follows_someone
    steps:
      - remember: [world.engaged = $world.picked, world.bound = $world.picked->place]
      - call: goes_there

  - id: goes_there
    steps:
      - {return: true, when: inspector->place == $world.bound}
      - remember: inspector->place = $world.bound
      - call: arrives

  - id: reads_the_notebook
    steps:
      - remember: world.engaged = self
      - {ask: notebook, on: clue.way_in}
      - {ask: notebook, on: clue.goose}
      - {ask: notebook, on: read_page, facts: {from: bunce}}
      - {ask: notebook, on: read_page, facts: {from: gideon}}
      - {ask: notebook, on: read_page, facts: {from: quill}}
      - {ask: notebook, on: read_page, facts: {from: finch}}
      - {ask: notebook, on: read_page, facts: {from: pomfret}}
      - {ask: notebook, on: read_page, facts: {from: jem}}
      - remember: forget world.engaged

  - id: reads_a_page
    on: read_page
    who: notebook
    duration: 0.1s
    steps:
      - "--- {from} ---"
      - call: {on: page.alibi}
      - call: {on: page.grudge}
      - call: {on: page.tool}
      - call: {on: page.habit}
      - call: {on: page.talk}
