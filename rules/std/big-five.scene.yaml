- name: A blank facet reads as its factor
  steps:
    - set ann->openness=1.5 ann->openness.ideas=-1
    - expect: {facts: ann->openness.fantasy=1.5 ann->openness.ideas=-1 ann->extraversion.warmth=0}

- name: Temperament shifts what the rest of the mind goes by
  steps:
    - set ann->neuroticism=2 ann->agreeableness=-1
    - expect: {facts: ann->uptake.bad=1.3 ann->uptake.good=1 ann->emotional=0.7 ann->social=0.4}
