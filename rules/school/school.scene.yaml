- name: Too shy to ask, Theo sends the friend who is most willing
  steps:
    - set world.dance_announced=true
    - wait 10s
    - expect: {who: jun, rule: word_put_in, do: romantic.put_in_a_word to=priya wingman=jun}
    - expect: {who: theo, say: I'm just standing here.}
    - expect: {who: priya, rule: word_taken, facts: priya->romance(theo)=4.5}

- name: The lowest need is served first, before a story that matters less
  steps:
    - set world.dance_announced=true theo->need.tranquility=20 theo->need.social_contact=45
    - wait 1s
    - expect: {who: theo, do: read thing=star_atlas place=library}

- name: Dating two people makes a cheat, and the other one ends it
  steps:
    - set wren->romance(marcus)=8 marcus->commanded.romantic.ask_out(wren)=true
    - wait 10s
    - expect: {who: marcus, rule: ask_out}
    - expect: {who: wren, rule: says_yes_quietly, applies: [two_timing, found_out], facts: marcus->cheat=true}
    - set nadia->need.romance=0
    - wait 5s
    - expect: {who: nadia, rule: it_is_over_cheat, facts: nadia->dating(marcus)=false}

- name: Wren remembers who was rude to her friend
  steps:
    - event rude.insult from=ollie to=priya
    - set wren->attitude(nadia)=0 wren->need.vengeance=0 wren->standing=6
    - wait 1s
    - expect: {who: wren, do: rude.insult to=ollie, say: "Talk to Priya like that again, and I'll read out your poems."}

- name: An offer is refused for reasons of its own
  steps:
    - set ollie->commanded.romantic.ask_out(nadia)=true
    - wait 10s
    - expect: {rule: ask_out}
    - expect: {who: nadia, rule: says_no, applies: taken, facts: ollie->heartbroken=true}

- name: Nadia finds a sidekick, and three take turns to speak
  steps:
    - set priya->standing=8 nadia->need.vengeance=0
    - wait 10s
    - expect: {who: nadia, do: rude.gang_up leader=nadia to=priya sidekick=bea}
    - expect: {who: bea}
    - expect: {who: priya, facts: priya->embarrassed=true}

- name: A free period suits whoever has it
  steps:
    - set marcus->need.tranquility=0 wren->need.tranquility=0
    - wait 1s
    - expect: {who: marcus, say: "If anyone wants me, I'm off to the back field with a football."}
    - expect: {who: wren, do: mess_about thing=charcoal place=art_room}
