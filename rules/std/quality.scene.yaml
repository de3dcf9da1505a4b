- name: A gain is joy
  steps:
    - event reassessed to=ann quality.change=3
    - expect: {facts: ann->joy=3}

- name: A loss is sorrow if it is hard to make good, and anger if not
  steps:
    - event reassessed from=bob to=ann witnesses= quality.change=-4 quality.difficulty=1
    - event reassessed from=bob to=cy witnesses= quality.change=-4 quality.difficulty=0.25
    - expect: {facts: ann->distress=6 ann->anger=0 cy->anger(bob)=3 cy->distress=0}

- name: A threat is anger at someone weaker, and fear of anyone else
  steps:
    - event reassessed from=bob to=ann witnesses= quality.change=-4 quality.is_threat=true can_beat(bob)=true
    - event reassessed from=bob to=cy witnesses= quality.change=-4 quality.is_threat=true
    - expect: {facts: ann->anger(bob)=2 cy->fear(bob)=2}
