rules:
  - id: item
    on: see_item
    say: Something useful over here.
    do: point

  - id: item_medkit
    on: see_item
    when: item == medkit
    say: [First aid here!, Medkit!]
    do: point
    then: {ask: anyone, on: claim_item, facts: {wanted: that kit}}

  - id: item_medkit_for_me
    on: see_item
    when: item == medkit and hurt
    say: A medkit. I could cry.
    do: pick_up

  - id: claim_item
    on: claim_item
    when: hurt
    say: I could use {wanted}, {from}, if nobody's bleeding faster.

  - id: item_ammo
    on: see_item
    when: item == ammo_box
    prefer: low_on_ammo
    say: Ammo! Fill your pockets.
    do: point

  - id: item_weapon
    on: see_item
    when: item in (shotgun, axe)
    say: Spare {item} here, if anyone wants it.

  - id: item_same_weapon
    on: see_item
    when: item in (shotgun, axe) and item == $weapon
    say: Another {item}. Mine has more character.

  - id: item_coffee
    on: see_item
    when: item == coffee
    say: Coffee. Cold, with a skin on it. Mine.

  - id: item_coffee_otis
    on: see_item
    who: otis
    when: item == coffee
    say: Trimethylxanthine, my old friend.
