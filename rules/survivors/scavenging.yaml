rules:
  - id: item
    on: see_item
    say: Something useful over here. {#item#0ac2f581}
    do: point

  - id: item_medkit
    on: see_item
    when: item == medkit
    say:
      - First aid here! {#item_medkit#5f918107}
      - Medkit! {#item_medkit#20d127f6}
    do: point
    then: {ask: anyone, on: claim_item, facts: {wanted: that kit}}

  - id: item_medkit_for_me
    on: see_item
    when: item == medkit and hurt
    say: A medkit. I could cry. {#item_medkit_for_me#5b90e70f}
    do: pick_up

  - id: claim_item
    on: claim_item
    when: hurt
    say: I could use {wanted}, {from}, if nobody's bleeding faster. {#claim_item#6b85fc78}

  - id: item_ammo
    on: see_item
    when: item == ammo_box
    prefer: low_on_ammo
    say: Ammo! Fill your pockets. {#item_ammo#b437fa74}
    do: point

  - id: item_weapon
    on: see_item
    when: item in (shotgun, axe)
    say: Spare {item} here, if anyone wants it. {#item_weapon#4bb83b05}

  - id: item_same_weapon
    on: see_item
    when: item in (shotgun, axe) and item == $weapon
    say: Another {item}. Mine has more character. {#item_same_weapon#537483fe}

  - id: item_coffee
    on: see_item
    when: item == coffee
    say: Coffee. Cold, with a skin on it. Mine. {#item_coffee#38d60590}

  - id: item_coffee_otis
    on: see_item
    who: otis
    when: item == coffee
    say: Trimethylxanthine, my old friend. {#item_coffee_otis#f907268c}
