# One norm, two reactions: a temper counts for as much as `emotional`, and good manners as `social`.
norms:
  - id: bumped
    on: bump
    as: target
    suggest:
      react.swear: {feel: {relief: 3}, attitude: -1}
      react.apologise: {feel: {shame: 1}, attitude: 3}

  - id: no_harm_done
    on: react.apologise
    as: target
    feel: {gratitude: 1}

rules:
  - id: swear
    on: react.swear
    fresh: true
    say:
      - {text: "Blast it, {to}, that was a full pint!", position: first}
      - That's my good foot, {to}!
      - Do you come with a bell?

  - id: apologise
    on: react.apologise
    fresh: true
    say:
      - {text: "Sorry, {to}. I was standing where you were going.", position: first}
      - My fault. I've been leaving that elbow everywhere.
      - No harm done. It wanted a wash.
