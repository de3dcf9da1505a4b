- name: Bob calls out, the player waves back, and both warm a little
  steps:
    - event encounter from=player to=bob
    - expect: {who: bob, rule: bob_hails, do: greet.wave to=player}
    - wait 5s
    - expect: {who: player, rule: hail, do: greet.wave to=bob}
    - wait 10s
    - expect: silence
    - expect: {that: bob->attitude(player) > 1 and player->attitude(bob) > 0 and bob->joy > 0}

- name: The player cuts Bob dead, and Bob shakes his fist; the drink is still served
  steps:
    - set player->attitude(bob)=-7
    - event encounter from=player to=bob
    - expect: {rule: bob_hails, facts: player->chose(greet)=nothing}
    - wait 8s
    - expect: silence
    - wait 2s
    - expect: {who: bob, do: shake_fist at=player}
    - expect: {rule: what_did_i_do}
    - expect: {that: bob->attitude(player) < 0 and bob->anger(player) > 3}
    - event order from=player to=greta
    - wait 10s
    - expect: {who: greta, do: give.drink to=player}
    - expect: {who: player, say: "Cheers, Greta."}

- name: A hot-headed player swears at a bump
  steps:
    - set player->emotional=0.9 player->social=0.3
    - event bump from=bob to=player
    - expect: {rule: swear}

- name: A well-mannered player apologises for it
  steps:
    - set player->emotional=0.3 player->social=0.9
    - event bump from=bob to=player
    - expect: {rule: apologise}

- name: One joke amuses Sam, bores Mort, and has Ida pretend for Bob's sake
  steps:
    - raise tell_joke who=bob
    - expect: {rule: lighthouse_joke}
    - expect: {who: player, do: laugh}
    - expect: {who: greta, do: laugh}
    - expect: {who: ida, do: fake_laugh, applies: [amused, bored, humours_a_friend]}
    - expect: {facts: player->amusement=4 mort->boredom=4 mort->amusement=0 ida->boredom=2 ida->amusement=0}
    - wait 5s
    - expect: {who: mort, rule: unimpressed}

- name: A bite leaves a fear that never fades, and a bark brings it back
  steps:
    - event bite from=rex to=mort
    - expect: {do: back_away from=rex, facts: mort->fear(rex)=8 mort->wary_of(rex)=true}
    - wait 1d
    - save
    - expect: {facts: mort->fear(rex)=2}
    - event bark from=some_spaniel
    - expect: {who: mort, do: back_away, facts: mort->fear(rex)=6 bob->fear=0}
    - wait 1d
    - event encounter from=rex to=mort
    - expect: {that: mort->fear(rex) > 3 and mort->chose(greet) == nothing}

- name: Someone with a friend at hand copes by calling for help
  steps:
    - event bite from=rex to=ida
    - expect: {say: Bob! Get that animal away from me!}

- name: Fifty greetings earn little more than three
  steps:
    # They only listen, so that what each thinks of the player comes from the greetings alone.
    - set greta->off.norms=true mort->off.norms=true player->off.norms=true
    - repeat 3 event greet.wave from=player to=greta; wait 2s
    - repeat 50 event greet.wave from=player to=mort; wait 2s
    - expect: {that: greta->attitude(player) > 0.7 and mort->attitude(player) < 1.2 * greta->attitude(player)}
    # After a night away, a greeting counts in full again.
    - wait 8h
    - event greet.wave from=player to=mort
    - expect: {facts: mort->gratitude(player)=2}

- name: Old friends shake hands, the unloved get a nod, and everyone says good night
  steps:
    - set ida->position.x=0 ida->position.y=0 bob->position.x=1 bob->position.y=0
    - event encounter from=bob to=ida
    - expect: {rule: shake_on_it}
    - wait 10s
    - set mort->attitude(greta)=-4
    - event encounter from=greta to=mort
    - expect: {rule: curt_nod}
    - wait 10s
    - event leave from=ida to=bob
    - wait 10s
    - expect: {who: ida, rule: good_night}
    - expect: {who: bob, rule: good_night}
    - expect: silence
