- name: Anger leaves a hostile temper, which outlasts it
  steps:
    - event appraised to=ann from=bob good_for_me=-8 praise=-8
    - expect: {facts: ann->pleasure=-1.2 ann->arousal=1.6 ann->dominance=0.64 ann->temper=hostile}
    - wait 2m
    - expect: {facts: ann->arousal=0.8 ann->temper=hostile ann->anger=0.03125}
    - wait 20m
    - expect: {facts: ann->temper=even}

- name: Someone who feels in control is harder to frighten
  steps:
    - set ann->dominance=10
    - event appraised to=ann goal=escape likelihood=0.2
    - expect: {facts: ann->fear=3}
