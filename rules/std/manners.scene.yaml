# In the first three the scene speaks for Bob, so his own norms are off.
- name: A nod at two seconds is worth half a point of joy
  steps:
    - set bob->off.norms=true
    - event greet.wave from=ann to=bob
    - expect: {facts: "ann->expecting(greet, bob)=true"}
    - wait 2s
    - event greet.nod from=bob to=ann
    - expect: {facts: "ann->joy=0.5 ann->expecting(greet, bob)=false"}
    - wait 10s
    - expect: {facts: ann->distress=0}

- name: Silence is nothing at three seconds, and half a point of distress at six
  steps:
    - set bob->off.norms=true
    - event greet.wave from=ann to=bob
    - wait 3s
    - expect: {facts: "ann->joy=0 ann->distress=0 ann->expecting(greet, bob)=true"}
    - wait 3s
    - expect: {facts: "ann->distress=0.5 ann->expecting(greet, bob)=false ann->attitude(bob)=-1"}

- name: A handshake is still welcome when a wave would be too late
  steps:
    - set bob->off.norms=true
    - event greet.wave from=ann to=bob
    - wait 4s
    - event greet.wave from=bob to=ann
    - expect: {facts: ann->joy=0}
    - wait 1s
    - event greet.handshake from=bob to=ann
    - expect: {facts: ann->joy=2}

- name: A greeting is returned once, and not again for a while
  steps:
    - event encounter from=bob to=ann
    - expect: {who: ann, do: greet.wave to=bob}
    - expect: {who: bob, do: greet.wave to=ann}
    - wait 1m
    - event encounter from=bob to=ann
    - expect: silence
    - wait 5m
    - event encounter from=bob to=ann
    - expect: {who: ann, do: greet.wave}

- name: Up close it is a handshake
  steps:
    - set ann->position.x=0 ann->position.y=0 bob->position.x=1 bob->position.y=0
    - event encounter from=bob to=ann
    - expect: {who: ann, do: greet.handshake}

- name: Dislike makes it a nod, and hatred nothing
  steps:
    - set ann->attitude(bob)=-3 ann->attitude(cy)=-6
    - set bob->off.norms=true
    - event encounter from=bob to=ann
    - event encounter from=cy to=ann
    - expect: {facts: ann->chose(greet)=nothing ann->greeted(bob)=true ann->greeted(cy)=false}

- name: A gift is thanked for
  steps:
    - event give from=bob to=ann
    - expect: {who: ann, do: thank to=bob, facts: bob->attitude(ann)=0.5}

- name: Each says farewell once
  steps:
    - event leave from=ann to=bob
    - expect: {who: ann, do: farewell}
    - expect: {who: bob, do: farewell}
    - expect: silence

- name: Each of a group is expected to greet back, and only the one who does not is resented
  steps:
    - set bob->off.norms=true cy->off.norms=true
    - event greet.wave from=ann to=bob,cy
    - expect: {facts: "ann->greeted(cy)=true ann->expecting(greet, bob)=true ann->expecting(greet, cy)=true"}
    - event greet.wave from=bob to=ann
    - wait 10s
    - expect: {facts: "ann->attitude(bob)=0.5 ann->attitude(cy)=-1"}

- name: Leave is taken of each of a group
  steps:
    - set bob->off.norms=true cy->off.norms=true
    - event leave from=ann to=bob,cy
    - wait 10s
    - expect: {facts: "ann->took_leave(bob)=true ann->took_leave(cy)=true"}
    - event farewell from=dee to=bob,cy
    - expect: {facts: "dee->took_leave(bob)=true dee->took_leave(cy)=true"}

- name: A wave that comes too late to please is still no snub
  steps:
    - set bob->off.norms=true
    - event greet.wave from=ann to=bob
    - wait 4s
    - event greet.wave from=bob to=ann
    - wait 10s
    - expect: {facts: "ann->joy=0 ann->distress=0 ann->attitude(bob)=0"}

- name: A snub is forgiven when the greeting comes after all
  steps:
    - set bob->off.norms=true
    - event greet.wave from=ann to=bob
    - wait 10s
    - set ann->anger(bob)=4
    - expect: {facts: "ann->attitude(bob)=-1"}
    - event greet.wave from=bob to=ann
    - expect: {facts: "ann->attitude(bob)=0 ann->anger(bob)=0"}
