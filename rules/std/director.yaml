# Pacing, after the director of Left 4 Dead. It reads tension from what characters feel. In a lull it asks someone for a
# line on `storylet`, and after a peak it leaves quiet.
pack: director
use: occ

events: [director.cue]

facts:
  # How hard pressed one character is. The world is as tense as whoever is pressed hardest.
  director.stress:
    type: number
    formula: $anger + $fear + $distress + $hate + $fears_confirmed + ($reproach + $resentment + $shame + $remorse) / 2
  director.stress_of: {type: number, args: other, formula: '$?other->director.stress'}
  world.director.tension:
    type: number
    formula:
      script: |
        let most = 0.0;
        for who in cast() { most = max(most, get(`director.stress_of("${who}")`)); }
        most

  # Below `calm` nothing much is going on, and from `peak` up it is as much as a player can take.
  world.director.calm: {range: 0..1000, default: 1}
  world.director.peak: {range: 0..1000, default: 6}
  director.finds_another_tense:
    type: flag
    any: other
    formula: '?other->director.stress >= $world.director.calm'
  # In seconds: how long it has to be calm before a storylet, and how long after a peak.
  world.director.lull: {range: 1..1000000000, default: 60}
  world.director.quiet: {range: 1..1000000000, default: 180}
  world.director.off: {type: flag, set_by: game}

  # What the director is doing. These are for your own rules to test, and for the game's music.
  world.director.phase:
    one_of: [building, peak, quiet]
    formula:
      - {if: world.director.has_peaked, is: peak}
      - {if: world.director.is_quiet, is: quiet}
      - building
  world.director.has_peaked: flag
  world.director.is_quiet: flag
  # The director takes its next look when this runs out. `was_tense` is about the time since its last.
  world.director.is_waiting: flag
  world.director.was_tense: flag
  world.director.has_begun: flag

feelings:
  - id: director.notes_tension
    on: felt
    when: director.stress >= $world.director.calm and not world.director.was_tense
    remember: world.director.was_tense = true
  - id: director.notes_a_peak
    on: felt
    when: director.stress >= $world.director.peak and not world.director.has_peaked
    remember: [world.director.has_peaked = true, world.director.is_waiting = true for 5s]
  - id: director.cues
    on: director.cue
    as: doer
    then: {on: storylet}

goals:
  # It is nobody's own goal. The first character to come to it does the looking for all.
  director.look:
    when: not world.director.is_waiting and not world.director.off
    achieve: true
    again: 1s
    weight: 0
    script: |
      let wait = get("world.director.lull");
      let is_calm = get("director.stress") < get("world.director.calm") && !get("director.finds_another_tense");
      if get("world.director.has_peaked") {
        // The quiet starts only once the peak has faded.
        wait = if is_calm { get("world.director.quiet") } else { wait / 4 };
        if is_calm {
          forget("world.director.has_peaked");
          set("world.director.is_quiet", true, wait);
        }
      } else if is_calm && get("world.director.has_begun") && !get("world.director.was_tense") {
        // In a crowd, it tries only so many.
        let untried = cast();
        for tries in 0..min(untried.len(), 200) {
          let who = untried.remove(random(0, untried.len() - 1).to_int());
          if matches("storylet", #{who: who}).len() > 0 {
            raise("director.cue", #{from: who});
            break;
          }
        }
      }
      set("world.director.was_tense", !is_calm);
      set("world.director.has_begun", true);
      set("world.director.is_waiting", true, wait);
