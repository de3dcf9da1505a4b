# gate.yaml
use: occ
characters:
  guard: {name: Brandt}
  hero: {name: Wren}
rules:
  - on: approach
    who: guard
    say: Halt, {from}. The toll is two coins.
    choices:
      - {id: pay, text: Here you are., then: {on: paid}}
      - {id: refuse, text: Not today.}
  - {on: paid, say: On you go.}
  - {on: approach, who: guard, when: anger($from) > 2, say: You again. The gate is shut.}
feelings:
  - {on: shove, as: target, appraise: {good_for_me: -5, praise: -6}}
