# Each voice has a file. Whatever it has no words for is done in silence.
rules:
  - id: says_nothing
    on: [farm, patrol, home, leisure, camp, walk_alone, sleep, hire_out, poultice]
    priority: -1
