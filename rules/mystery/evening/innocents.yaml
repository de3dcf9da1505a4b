# What everyone else does with the evening. Some of it looks every bit as guilty.
facts:
  is_sneaking: flag
  was_at: {kind: spot, hidden: true, note: where someone was at ten o'clock}
  story: {kind: spot, note: where someone says that they were at ten o'clock}
  is_covering: {type: flag, note: whether someone has agreed to lie for their pal}
  world.bound_for: {type: number, args: spot, default: 0}

conditions:
  was_in_company: was_at in (inn, church)
  has_a_free_evening: world.hour == 8 and (is_outdone or not has grievance)

events: [spend_ten_oclock, slip_away]

actions:
  ask_for_alibi:
    args: {to: suspect}
    needs: place == $?to->place
    offer: true
    duration: 1s
    outcomes:
      accepted: {remember: ['story = $?to->story', '?to->is_covering = true']}
      refused: {}

influences:
  - {id: stands_by_a_pal, on: ask_for_alibi, as: target, weight: $attitude($from) - $scruples - 2}

feelings:
  # Eight: odd jobs, which need the same tools that a burglar does. Those who keep a tool stay in, and see who takes it.
  - id: borrows_for_an_odd_job
    on: strike
    who: suspect
    when: has_a_free_evening and not has owns
    script: |
      let tools = ["ladder", "crowbar", "keys"];
      if random() < 0.85 { set(`wants.borrow.${tools[random(0, 2)]}`, true); }

  # Nine: one or two slip off to something that they would never own up to. The rest go to darts or to choir practice.
  - id: picks_who_slips_away
    <<: &picks
      on: strike
      as: doer
      any: {sneak: suspect}
      when: world.hour == 9 and not ?sneak->is_plotting and not ?sneak->is_sneaking
      remember: '?sneak->is_sneaking = true'
  - id: picks_another
    <<: *picks
    chance: 80%

  - id: slips_away
    <<: &going_out {on: strike, group: going_out}
    who: suspect
    when: world.hour == 9 and is_sneaking
    priority: 1
    remember: wants.walk($haunt) = true
    script: raise("slip_away")
  # Each goes to whichever is short of people, so that both have witnesses.
  - id: goes_to_darts
    <<: *going_out
    who: [suspect, landlord]
    when: world.hour == 9 and not is_plotting and world.bound_for(inn) <= $world.bound_for(church)
    remember: [wants.walk(inn) = true, world.bound_for(inn) += 1]
  - id: goes_to_choir
    <<: *going_out
    who: [suspect, landlord]
    when: world.hour == 9 and not is_plotting and world.bound_for(church) <= $world.bound_for(inn)
    remember: [wants.walk(church) = true, world.bound_for(church) += 1]

  # Ten: this is the hour that the inspector will ask about. Those who are together see one another.
  - id: spends_ten_oclock
    on: strike
    who: [suspect, landlord]
    when: world.hour == 10
    remember: [was_at = $place, story = $place]
    script: 'raise("spend_ten_oclock", #{was_at: get("place")})'

  # Midnight: anyone who was not in company needs a story, and asks a pal to back it up.
  - id: will_claim_darts
    <<: &story {on: strike, who: suspect, group: story, when: world.hour == 12 and not was_in_company}
    remember: story = inn
  - id: will_claim_choir
    <<: *story
    remember: story = church
  - id: turns_to_a_pal
    on: strike
    who: suspect
    when: world.hour == 12 and not was_in_company and pal->was_at in (inn, church)
    remember: wants.ask_for_alibi($pal) = true

  # One: of each pair of pals, the bolder sees the other home, and they talk.
  - id: goes_home
    <<: &going_home {on: strike, who: [suspect, landlord], group: going_home}
    when: world.hour >= 13
    remember: wants.walk($home) = true
  - id: sees_a_pal_home
    <<: *going_home
    when: world.hour == 13 and nerve > $pal->nerve
    remember: wants.walk($pal->home) = true
