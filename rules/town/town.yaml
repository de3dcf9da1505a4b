# A market town of any size. The game spawns its people, puts each in a street, and says what befalls them.
# Try it with a thousand: cargo run --release --example crowd
strict: true
use: manners

events: [shove, give, encounter, bell]

characters:
  mabel: {name: Mabel, kind: townsfolk}
  tobias: {name: Tobias, kind: townsfolk}

facts:
  # Most of a mind is its past, and a face in the crowd needs little of that.
  memory.size: {replace: true, range: 0..256, default: 12}
  mind.episodes: {replace: true, range: 1..64, default: 16}
  world.journal.size: {replace: true, range: 0..48, default: 8}

  # The day goes quickly here: a full stomach lasts five minutes.
  fullness: {range: 0..100, drains: 1200, set_by: game}
  vigour: {range: 0..100, drains: 600, set_by: game}
  coins: {range: 0..9, default: 0}
  has_bread: flag
  is_home: flag

actions:
  carry_sacks: {remember: [coins += 1, is_home = false], duration: 8s}
  buy_bread: {needs: coins >= 2, remember: [coins -= 2, has_bread = true, is_home = false], duration: 4s}
  eat: {needs: has_bread, remember: [has_bread = false, fullness += 70], feel: {joy: 2}, duration: 5s}
  go_home: {remember: is_home = true, duration: 6s}
  nap: {needs: is_home, remember: vigour += 70, duration: 15s}

goals:
  hunger: {kind: need, level: fullness, threshold: 30, perform: eat}
  weariness: {kind: need, level: vigour, threshold: 30, perform: nap}

feelings:
  - {id: shoved, on: shove, as: target, appraise: {good_for_me: -2, praise: -3}}
  - {id: given_something, on: give, as: target, appraise: {good_for_me: 3, praise: 2}}
  - {id: likes_the_bell, on: bell, as: target, feel: {joy: 1}}

norms:
  - id: say_sorry
    on: shove
    as: doer
    when: has to
    suggest:
      # It waits a moment, so that any protest comes first.
      apologise: {after: 1s, attitude: 1, feel: {joy: 0.5 * $attitude($to)}}

  - id: forgive
    on: apologise
    as: target
    feel: {anger: -1}
    toward: from

# A street has time for about one line a second, so most deeds are done in silence.
rules:
  - {id: hello, on: greet, say: [Morning!, 'Well met, {from}.', Fine day for it.]}
  - {id: thanks, on: thank, cooldown: 20s, say: [Much obliged., 'For me? You shouldn''t have.']}
  - {id: sorry, on: apologise, cooldown: 20s, say: ['Sorry, didn''t see you.', My fault entirely.]}
  - {id: watch_it, on: felt.anger, cooldown: 20s, say: [Watch it!, Mind your elbows!]}
  - {id: at_the_stall, on: buy_bread, say: ['One loaf, please.', Is that today's?]}
