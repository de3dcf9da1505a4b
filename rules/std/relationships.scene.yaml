- name: Kindness counts for less near the top, and liking drifts back to what was set
  steps:
    - set ann->attitude(bob)=6
    - event appraised to=ann from=bob good_for_me=5 praise=5
    - expect: {facts: ann->attitude(bob)=6.4 ann->trust(bob)=0.5}
    - wait 1d
    - expect: {facts: ann->attitude(bob)=6.2 ann->attitude.rest(bob)=6}

- name: A betrayal leaves its mark, and a witness thinks twice too
  steps:
    - set ann->attitude(bob)=4 ann->trust(bob)=5 ann->romance(bob)=8
    - event betray from=bob to=ann witnesses=cy
    - expect: {that: ann->anger(bob) > 5 and not ann->trusts(bob) and not ann->in_love_with(bob)}
    - wait 200d
    - expect: {facts: ann->attitude(bob)=1 ann->trust(bob)=-1 ann->romance(bob)=4 cy->trust(bob)=-2}

- name: So does a rescue
  steps:
    - event rescue from=bob to=ann gravity=2
    - wait 200d
    - expect: {facts: ann->attitude(bob)=6 ann->trust(bob)=8 ann->friend(bob)=true}

- name: Charm feeds a romance that is there, and starts none
  steps:
    - set ann->romance(bob)=2
    - event appraised to=ann,cy from=bob liking=10
    - expect: {facts: ann->romance(bob)=3.4 cy->romance(bob)=0}
