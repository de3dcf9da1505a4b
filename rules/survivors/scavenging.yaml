rules:
  - id: item
    on: see_item
    say: {text: Something useful over here., id: item#0ac2f581}
    do: point

  - id: item_medkit
    on: see_item
    when: item == medkit
    say: [{text: First aid here!, id: item_medkit#5f918107}, {text: Medkit!, id: item_medkit#20d127f6}]
    do: point
    then: {ask: anyone, on: claim_item, facts: {wanted: that kit}}

  - id: item_medkit_for_me
    on: see_item
    when: item == medkit and hurt
    say: {text: A medkit. I could cry., id: item_medkit_for_me#5b90e70f}
    do: pick_up

  - id: claim_item
    on: claim_item
    when: hurt
    say: {text: "I could use {wanted}, {from}, if nobody's bleeding faster.", id: claim_item#6b85fc78}

  - id: item_ammo
    on: see_item
    when: item == ammo_box
    prefer: low_on_ammo
    say: {text: Ammo! Fill your pockets., id: item_ammo#b437fa74}
    do: point

  - id: item_weapon
    on: see_item
    when: item in (shotgun, axe)
    say: {text: "Spare {item} here, if anyone wants it.", id: item_weapon#4bb83b05}

  - id: item_same_weapon
    on: see_item
    when: item in (shotgun, axe) and item == $weapon
    say: {text: "Another {item}. Mine has more character.", id: item_same_weapon#537483fe}

  - id: item_coffee
    on: see_item
    when: item == coffee
    say: {text: "Coffee. Cold, with a skin on it. Mine.", id: item_coffee#38d60590}

  - id: item_coffee_otis
    on: see_item
    who: otis
    when: item == coffee
    say: {text: "Trimethylxanthine, my old friend.", id: item_coffee_otis#f907268c}
