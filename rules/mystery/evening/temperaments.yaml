# Six o'clock. How each suspect stands tonight is drawn from the seed, and all else follows from that.
facts:
  nerve: {type: number, default: 0}
  scruples: {type: number, default: 0}
  debts: {type: number, default: 0}
  clumsiness: {type: number, args: tool, default: 1}
  is_tidy: flag
  is_unobservant: flag
  lost_at: {kind: spot, note: where someone's keepsake is}
  world.has_lost_property: {type: flag, args: spot}

feelings:
  - id: takes_stock
    on: strike
    who: suspect
    when: world.hour == 6
    script: |
      set("nerve", 3 * random());
      set("scruples", 10 * random());
      set("debts", 3 * random());
      set("is_tidy", random() < 0.15);
      set("is_unobservant", random() < 0.15);
      for tool in ["ladder", "crowbar", "keys"] { set(`clumsiness(${tool})`, random(1, 9)); }

  - id: has_a_pal
    on: strike
    who: suspect
    any: {other: suspect}
    when: not has pal and not has ?other->pal
    remember:
      - pal = ?other
      - ?other->pal = self
      - attitude(?other) = 8
      - ?other->attitude(self) = 8

  # The pack `gossip` has people make up stories about those whom they hate.
  - id: has_a_rival
    on: strike
    who: suspect
    any: {other: suspect}
    when: world.hour == 7 and pal != ?other
    chance: 25%
    remember: attitude(?other) = -7

  # This much dislike only turns a wave into a nod.
  - id: is_cool_toward_someone
    on: strike
    who: suspect
    any: {other: suspect}
    when: world.hour == 8 and attitude(?other) == 0
    remember: attitude(?other) = -4

  - id: mislays_something
    on: strike
    who: suspect
    any: {spot: spot}
    when: world.hour == 6 and home != ?spot and ?spot != manor and not world.has_lost_property(?spot)
    remember: [lost_at = ?spot, world.has_lost_property(?spot) = true]
