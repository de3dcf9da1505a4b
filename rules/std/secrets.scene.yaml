- name: A second teller can make a belief surer, and one's own eyes make it certain
  steps:
    - set ann->consensus.is_heeded=false ann->attitude(dee)=5
    - event tell from=cy to=ann witnesses= spoken=true bob->stole=true
    - expect: {facts: "ann->believed.stole(bob)=true ann->belief.strength(stole, bob)=0.5"}
    - event tell from=dee to=ann witnesses= spoken=true bob->stole=true
    - expect: {facts: "ann->belief.source(stole, bob)=cy ann->belief.strength(stole, bob)=0.7"}
    - event frisk from=bob to=ann witnesses= stole=true
    - expect: {facts: "ann->belief.how(stole, bob)=saw ann->belief.strength(stole, bob)=1"}

- name: A lie that is found out is a surprise, and is held against the liar
  steps:
    - set ann->consensus.is_heeded=false
    - event tell from=cy to=ann witnesses= spoken=true bob->stole=true
    - event frisk from=bob to=ann witnesses= stole=false
    - expect: {applies: ekman.astonish, that: ann->anger(cy) > 1 and ann->belief.doubt(cy) == 1}

- name: An empty attic ends the belief that the loot is there
  steps:
    - set ann->believed.world.loot=attic ann->wants.search_attic=true
    - wait 2s
    - expect: {that: not has ann->believed.world.loot}
    - set world.loot=attic ann->wants.search_attic=true
    - wait 2s
    - expect: {facts: ann->believed.world.loot=attic}

- name: Two strangers outvote one friend
  steps:
    - set ann->attitude(dee)=9
    - event tell from=dee to=ann witnesses= spoken=true bob->stole=false
    - event tell from=cy to=ann witnesses= spoken=true bob->stole=true
    - expect: {facts: ann->believed.stole(bob)=false}
    - event tell from=eve to=ann witnesses= spoken=true bob->stole=true
    - expect: {facts: ann->believed.stole(bob)=true}

- name: News is passed on, and its source is named
  steps:
    - event tell from=cy to=ann witnesses= spoken=true bob->stole=true
    - earshot ann dee
    - event chat from=ann to=dee
    - wait 5s
    - expect: {facts: dee->believed.stole(bob)=true}
    - event ask_source from=dee to=ann
    - wait 5s
    - expect: {who: ann, do: gossip.name_source}
    - event ask_about from=dee to=ann gossip.about=bob
    - wait 5s
    - expect: {who: ann, do: gossip.tell}
    - event ask_about from=dee to=ann gossip.about=eve
    - wait 5s
    - expect: {who: ann, do: gossip.know_nothing}

- name: A friend covers for the thief
  steps:
    - set cy->attitude(bob)=9 cy->believed.stole(bob)=true
    - event ask_about from=ann to=cy witnesses= gossip.about=bob
    - wait 5s
    - expect: {facts: ann->believed.stole(bob)=false}

- name: Two who disagree do not swap their beliefs
  steps:
    - set ann->believed.stole(bob)=true cy->believed.stole(bob)=false cy->consensus.is_heeded=false ann->consensus.is_heeded=false
    - event chat from=ann to=cy witnesses=
    - wait 10s
    - expect: {facts: ann->believed.stole(bob)=true cy->believed.stole(bob)=true}

- name: A thief denies it, and an enemy is slandered
  steps:
    - set bob->stole=true bob->attitude(cy)=-9 cy->stole=false
    - event ask_about from=ann to=bob witnesses= gossip.about=bob
    - wait 5s
    - expect: {facts: ann->believed.stole(bob)=false}
    - event chat from=bob to=ann witnesses=
    - wait 5s
    - expect: {facts: ann->believed.stole(cy)=true}
