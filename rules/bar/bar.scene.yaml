- name: Starting a conversation
  steps:
    - set player->wants.talk_to(bob)=true
    - wait 40s
    - expect: {who: player, do: greet.wave to=bob}
    - expect: {who: player, do: await_greeting}
    - expect: {who: bob, do: greet.wave to=player}
    - expect: {who: player, do: walk_to to=bob}
    - expect: {who: player, do: greet.handshake to=bob}
    - expect: {who: bob, do: greet.handshake to=player}
    - expect: silence

- name: Bob calls out while the player goes for a drink, and both warm a little
  steps:
    - set player->wants.get_drink(greta)=true
    - wait 1s
    - expect: {who: player, do: walk_to to=greta}
    - event encounter from=player to=bob
    - expect: {who: bob, rule: bob_hails}
    - wait 60s
    - expect: {who: player, do: cancel action=walk_to}
    - expect: {who: player, do: greet.wave to=bob}
    - expect: {who: player, do: walk_to to=greta}
    - expect: {who: player, do: greet.wave to=greta}
    - expect: {who: player, do: await_greeting}
    - expect: {who: greta, do: greet.wave to=player}
    - expect: {who: player, do: order to=greta}
    - expect: {who: player, do: await_drink}
    - expect: {who: greta, do: make_drink}
    - expect: {who: greta, do: give.drink to=player}
    - expect: {who: player, do: smile}
    - expect: {who: player, say: "Cheers, Greta.", facts: player->status.get_drink(greta)=done}
    - expect: {that: bob->attitude(player) > 1 and player->attitude(bob) > 0}

- name: The player cuts Bob dead, and Bob shakes his fist; the drink is still served
  steps:
    - set player->attitude(bob)=-7
    - set player->wants.get_drink(greta)=true
    - wait 1s
    - expect: {who: player, do: walk_to to=greta}
    - event encounter from=player to=bob
    - expect: {who: bob, rule: bob_hails}
    - wait 60s
    - expect: {who: bob, do: shake_fist at=player}
    - expect: {rule: what_did_i_do}
    - expect: {who: player, do: greet.wave to=greta}
    - expect: {who: player, do: await_greeting}
    - expect: {who: greta, do: greet.wave to=player}
    - expect: {who: player, do: order to=greta}
    - expect: {who: player, do: await_drink}
    - expect: {who: greta, do: make_drink}
    - expect: {who: greta, do: give.drink to=player}
    - expect: {who: player, do: smile}
    - expect: {who: player, say: "Cheers, Greta.", facts: player->status.get_drink(greta)=done}
    - expect: {that: bob->attitude(player) < 0}

- name: The player stops to chat, takes leave, and goes on to the bar
  steps:
    - set player->chatty=true
    - set player->wants.get_drink(greta)=true
    - wait 1s
    - expect: {who: player, do: walk_to to=greta}
    - event encounter from=player to=bob
    - expect: {who: bob, rule: bob_hails}
    - wait 60s
    - expect: {who: player, do: cancel action=walk_to}
    - expect: {who: player, do: greet.wave to=bob}
    - expect: {who: player, do: small_talk to=bob}
    - expect: {who: player, do: farewell to=bob}
    - expect: {who: player, do: walk_to to=greta}
    - expect: {who: bob, do: farewell to=player}
    - expect: {who: player, do: greet.wave to=greta}
    - expect: {who: player, do: await_greeting}
    - expect: {who: greta, do: greet.wave to=player}
    - expect: {who: player, do: order to=greta}
    - expect: {who: player, do: await_drink}
    - expect: {who: greta, do: make_drink}
    - expect: {who: greta, do: give.drink to=player}
    - expect: {who: player, do: smile}
    - expect: {who: player, say: "Cheers, Greta.", facts: player->status.get_drink(greta)=done}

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
    - set world.director.off=true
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
    - set world.director.off=true greta->off.norms=true mort->off.norms=true player->off.norms=true
    - repeat 3 event greet.wave from=player to=greta; wait 2s
    - repeat 50 event greet.wave from=player to=mort; wait 2s
    - expect: {that: greta->attitude(player) > 0.7 and mort->attitude(player) < 1.2 * greta->attitude(player)}
    # After a night away, a greeting counts in full again.
    - wait 8h
    - event greet.wave from=player to=mort
    - expect: {facts: mort->gratitude(player)=2}

- name: An old friend crosses the room to shake hands
  steps:
    - event encounter from=bob to=ida
    - wait 13s
    - expect: {who: ida, do: walk_to to=bob}
    - expect: {who: ida, do: greet.handshake to=bob}

- name: Through glass, the handshake becomes a wave
  steps:
    - set bob->behind_glass=true
    - event encounter from=bob to=ida
    - expect: {who: ida, do: greet.wave to=bob}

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

- name: Someone who has had a drink waits for the next to be served
  steps:
    - set mort->has_drink=true mort->wants.get_drink(greta)=true
    - wait 18s
    - expect: {facts: mort->status.get_drink(greta)=pursuing}
    - wait 20s
    - expect: {facts: mort->status.get_drink(greta)=done}

- name: A joke wears thin, and one of the room says so
  steps:
    - set world.director.off=true
    - repeat 2 force lighthouse_joke who=bob; wait 3h
    - force lighthouse_joke who=bob
    - expect: {rule: lighthouse_joke, that: player->amusement < 1.1}
    - wait 1m
    - expect: {who: ida, do: fake_laugh}
    - expect: {rule: groans}
    - expect: silence

- name: Ida stands a round, and Mort will not drink her health
  steps:
    - set mort->attitude(ida)=-8
    - event stand_a_round from=ida
    - wait 1m
    - expect: {who: greta, rule: pours}
    - expect: {who: player, do: toast to=ida}
    - expect: {who: bob, do: toast to=ida, applies: not_toasted, that: ida->attitude(mort) < 0 and not has ida->round.role}
    - expect: silence
