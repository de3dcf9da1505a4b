# Pacing, after the director of Left 4 Dead. It reads tension from what characters feel. In a lull it asks someone for a
# line on `storylet`, and after a peak it leaves quiet.
pack: director
use: occ

facts:
  # How hard pressed one character is.
  director.stress:
    type: number
    formula: $anger + $fear + $distress + $hate + $fears_confirmed + ($reproach + $resentment + $shame + $remorse) / 2
  # It jumps to the stress of whoever has just been upset, and then fades. So an old wound does not hold the story up.
  world.director.tension: {range: 0..1000, half_life: 15s}

  # Below `calm` nothing much is going on, and from `peak` up it is as much as a player can take.
  world.director.calm: {range: 0..1000, default: 1}
  world.director.peak: {range: 0..1000, default: 6}
  # In seconds: how long it has to be calm before a storylet, and how long after a peak.
  world.director.lull: {range: 1..1000000000, default: 60}
  world.director.quiet: {range: 1..1000000000, default: 180}
  world.director.off: {type: flag, set_by: game}

  # What the director is doing. This is for your own rules to test, and for the game's music.
  world.director.phase:
    one_of: [building, peak, quiet]
    formula:
      - {if: world.director.has_peaked, is: peak}
      - {if: world.director.is_quiet, is: quiet}
      - building
  world.director.has_peaked: flag
  world.director.is_quiet: flag
  # Since the last look.
  world.director.was_tense: flag
  world.director.is_calm: {type: flag, formula: world.director.tension < $world.director.calm}

  # A look has two halves. First all who are present say whether a storylet fits them, and then one of those is cued.
  world.director.is_waiting: {type: flag, on_expiry: director.look}
  world.director.is_casting: {type: flag, on_expiry: director.cue}
  world.director.volunteers: {type: number, default: 0}
  world.director.lead: character

goals:
  # It is nobody's own goal. The first character to come to it sets the director going.
  director.start:
    when: not world.director.is_waiting and not world.director.is_casting and not world.director.off
    achieve: true
    again: 1s
    weight: 0
    script: set("world.director.is_waiting", true, get("world.director.lull"))

feelings:
  - id: director.notes_tension
    on: &upset
      - felt.anger
      - felt.fear
      - felt.distress
      - felt.hate
      - felt.fears_confirmed
      - felt.reproach
      - felt.resentment
      - felt.shame
      - felt.remorse
    when: director.stress >= $world.director.calm
    remember: ['world.director.tension = max($director.stress, $world.director.tension)', world.director.was_tense = true]
  - id: director.notes_a_peak
    on: *upset
    when: director.stress >= $world.director.peak and not world.director.has_peaked
    remember: [world.director.has_peaked = true, world.director.is_waiting = true for 5s]

  # These are about the world, so the first character to perceive each event does them for all.
  - id: director.looks
    on: director.look
    # A peak runs its course even while the director is off, so that `phase` stays true.
    when: not world.director.is_casting and (not world.director.off or world.director.has_peaked)
    remember: world.director.is_casting = true for 1ms
  - id: director.waits
    on: director.cue
    when: not world.director.is_waiting
    script: |
      let wait = get("world.director.lull");
      let is_calm = get("world.director.is_calm");
      // The quiet starts only once the peak has faded.
      if get("world.director.has_peaked") && is_calm {
        wait = get("world.director.quiet");
        forget("world.director.has_peaked");
        set("world.director.is_quiet", true, wait);
      } else if get("world.director.has_peaked") {
        wait = 5;
      }
      set("world.director.was_tense", !is_calm);
      set("world.director.is_waiting", true, wait);
      forget("world.director.volunteers");

  # Each volunteer takes the lead from the last with a chance that leaves them all equally likely.
  - id: director.volunteers
    allow: cannot-tell
    on: director.look
    when:
      - not world.director.was_tense and not world.director.has_peaked and not world.director.off and not off.suggestions
      - script: 'matches("storylet", #{who: get("who")}).len() > 0'
    script: |
      set("world.director.volunteers", get("world.director.volunteers") + 1);
      if random() * get("world.director.volunteers") < 1 { set("world.director.lead", get("who")); }
  - id: director.cues
    on: director.cue
    when: world.director.lead == self
    remember: forget world.director.lead
    then: {on: storylet}
