# The Sally-Anne test: Anne knows that Sally does not know.
emotions:
  surprise: {pleasant: false, half_life: 5s}

characters:
  sally: {name: Sally}
  anne: {name: Anne, facts: {mind.depth: 2}}

facts:
  world.marble: {one_of: [basket, box], hidden: true}
  has_marble: flag

actions:
  put_in:
    args: {place: [basket, box]}
    remember: world.marble = ?place
    duration: 0s
  look_in:
    args: {place: [basket, box]}
    duration: 0s
    outcomes:
      finds: {when: world.marble == ?place, remember: has_marble = true}
      misses: {when: world.marble != ?place}
  watch:
    args: to
    answer: {by: '?to', with: look_in}
    duration: 0s

goals:
  fetch_marble: {achieve: has_marble, using: look_in}

roles:
  default:
    rewards: {has_marble: 5, fun: 1}

feelings:
  - id: not_what_i_thought
    on: belief.contradicted
    when: evidence.prevailed
    feel: {surprise: 5 * $evidence.held_strength}

rules:
  - id: but_i_put_it_here
    on: felt.surprise
    when: intensity > 2
    say: But I put it right here!
  - id: she_will_look
    on: watch
    say: "Watch her: {predicted($to)}."
