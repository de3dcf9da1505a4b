- name: A reward is felt, and fades
  steps:
    - set ann->uptake.good=0.5 ann->off.mood=true
    - event rewarded to=ann reward=0.4
    - expect: {facts: ann->happiness=0.2}
    - wait 10s
    - expect: {facts: ann->happiness=0.0736}
