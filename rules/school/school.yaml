# Larkfield High, the week before the dance. Try it: quip simulate rules/school --for 6h
strict: true
use: [occ, reiss, big-five, relationships, director]

facts:
  # A need that is far enough gone comes before a story.
  planning.needs_wait: {replace: true, type: flag, default: false}
  world.dance_announced: {type: flag, set_by: game}

  # Something is made to happen if half an hour goes by with nothing worse than a snub.
  world.director.calm: {replace: true, type: number, default: 4}
  world.director.peak: {replace: true, type: number, default: 7}
  world.director.lull: {replace: true, type: number, default: 1800}
  world.director.quiet: {replace: true, type: number, default: 3600}
  # At this age, yesterday is a long time ago.
  attitude: {replace: true, args: other, range: -10..10, drifts: 10h}

  # Between two people, beside `attitude`, `trust` and `romance`.
  grudge: {type: flag, args: other}
  jealous_of: {type: flag, args: other}
  dating: {type: flag, mutual: true}
  feuding: {type: flag, mutual: true}
  ex: {type: flag, mutual: true}

  # About one.
  standing: {range: 0..10, default: 5, drifts: 1d}
  popular: flag
  cheat: flag
  heartbroken: flag
  embarrassed: flag
  attached: {type: flag, any: partner, formula: dating(?partner)}

characters:
  nadia:
    name: Nadia
    traits: [catty, bold]
    facts:
      desire.status: 6
      desire.vengeance: 2
      desire.romance: 2
      desire.social_contact: 3
      need.status: 53
      need.vengeance: 70
      standing: 8
      extraversion: 2
      agreeableness: -1
      dating(marcus): true
      romance(marcus): 6
      attitude(marcus): 6
      attitude(bea): 5
      attitude(priya): -3
  marcus:
    name: Marcus
    traits: [sporty, flirt]
    facts:
      desire.romance: 5
      desire.status: 3
      desire.tranquility: 1
      need.romance: 57
      standing: 7
      extraversion.activity: 2
      openness: -1
      romance(nadia): 5
      romance(wren): 5
      attitude(nadia): 4
      attitude(ollie): 6
  theo:
    name: Theo
    traits: [shy, brainy]
    facts:
      desire.social_contact: 2
      desire.romance: 2
      desire.tranquility: 4
      need.tranquility: 66
      standing: 3
      extraversion: -2
      openness.ideas: 2
      romance(priya): 7
      attitude(priya): 4
      attitude(jun): 7
  priya:
    name: Priya
    traits: [brainy, warm]
    facts:
      desire.social_contact: 5
      desire.status: 2
      desire.tranquility: 2
      need.social_contact: 61
      conscientiousness: 2
      openness.ideas: 1
      romance(theo): 2
      attitude(theo): 3
      attitude(wren): 6
      attitude(nadia): -2
  wren:
    name: Wren
    traits: [loyal, touchy]
    facts:
      desire.social_contact: 3
      desire.vengeance: 4
      desire.romance: 3
      desire.tranquility: 3
      need.vengeance: 63
      openness.aesthetics: 2
      extraversion: -1
      romance(marcus): 5
      attitude(priya): 7
      attitude(nadia): -5
  ollie:
    name: Ollie
    traits: [clown, bold]
    facts:
      desire.status: 5
      desire.social_contact: 4
      desire.romance: 2
      need.status: 52
      extraversion: 2
      conscientiousness: -2
      romance(bea): 4
      attitude(marcus): 6
      attitude(jun): 3
  jun:
    name: Jun
    traits: [warm, loyal]
    facts:
      desire.social_contact: 6
      desire.vengeance: 1
      desire.tranquility: 2
      need.social_contact: 54
      agreeableness: 2
      extraversion.gregariousness: 1
      attitude(theo): 7
      attitude(priya): 3
  bea:
    name: Bea
    traits: [follower, touchy]
    facts:
      desire.status: 3
      desire.vengeance: 3
      desire.social_contact: 3
      desire.romance: 2
      need.status: 77
      standing: 4
      neuroticism: 1
      romance(ollie): 3
      attitude(nadia): 8

goals:
  # Each need is served by the wish that weighs most, and that by the game that weighs most.
  satisfy.social_contact:
    <<: &need {replace: true, threshold: $need.threshold, choose: influence, uses: attention, again: 5m}
    level: need.social_contact
    perform: [get_closer, make_peace]
    remember: need.social_contact += 35
  satisfy.romance: {<<: *need, level: need.romance, perform: [woo, break_away, daydream], remember: need.romance += 35}
  satisfy.status: {<<: *need, level: need.status, perform: [impress, put_down], remember: need.status += 35}
  satisfy.vengeance: {<<: *need, level: need.vengeance, perform: [put_down, stew], remember: need.vengeance += 35}

  # Theo's story. It gives way to any need that is more than 15 below its threshold.
  find_a_date:
    who: theo
    when: world.dance_announced and not attached
    choose: influence
    perform: woo
    weight: 15
    uses: attention
    again: 15m

  # The wishes. A part that is given as `anyone` goes to whoever is most willing.
  get_closer:
    args: to
    perform:
      - kindly.compliment(?to)
      - kindly.share_lunch(?to)
      - kindly.confide(?to)
      - kindly.study(?to)
  woo:
    args: to
    perform:
      - romantic.chat_up(?to)
      - romantic.ask_out(?to)
      - romantic.put_in_a_word(?to, anyone)
  put_down:
    args: to
    perform:
      - rude.insult(?to)
      - rude.gang_up(self, ?to, anyone)
      - rude.gang_up(anyone, ?to, self)
  impress:
    args: to
    perform:
      - showy.brag(?to)
      - showy.joke(?to)
  make_peace: {args: to, perform: apologise(?to)}
  break_away: {args: to, perform: break_up(?to)}
