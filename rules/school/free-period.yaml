# What to do with a free hour, with what, and where. No rule pairs a pupil with any of these: they share the pupils' scales.
things:
  library: {name: the library, kind: spot, scales: {extraversion.gregariousness: -2, conscientiousness.order: 1}}
  canteen: {name: the canteen, kind: spot, scales: {extraversion.gregariousness: 2}}
  back_field: {name: the back field, kind: spot, scales: {extraversion.activity: 2}}
  art_room: {name: the art room, kind: spot, scales: {openness.aesthetics: 2}}

  star_atlas: {name: a star atlas, kind: reading, scales: {openness.ideas: 2}}
  revision_cards: {name: my revision cards, kind: reading, scales: {conscientiousness.achievement: 2}}
  problem_page: {name: the problem page, kind: reading, scales: {agreeableness.tender_mindedness: 2}}
  football: {name: a football, kind: plaything, scales: {extraversion.activity: 2, openness.ideas: -1}}
  charcoal: {name: some charcoal, kind: plaything, scales: {openness.aesthetics: 2}}

actions:
  read: {args: {thing: reading, place: spot}, duration: 10m, scales: {extraversion.activity: -1}}
  mess_about: {args: {thing: plaything, place: spot}, duration: 10m, scales: {conscientiousness.self_discipline: -0.5}}

goals:
  satisfy.tranquility:
    replace: true
    level: need.tranquility
    threshold: $need.threshold
    choose: fit
    perform: [read, mess_about]
    uses: attention
    remember: need.tranquility += 50

rules:
  - id: free_period
    on: [read, mess_about]
    fresh: 1d
    say:
      - {text: "If anyone wants me, I'm off to {place} with {thing}.", position: first}
      - Free period. That's me, {thing} and {place}.
      - Nobody follow me to {place}.
      - I need ten minutes with {thing}.
  # Once that has all been said for the day, they just go.
  - {id: slips_away, on: [read, mess_about], bonus: -1}
