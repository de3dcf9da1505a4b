- name: A need drains at the strength of its desire
  steps:
    - spawn ann
    - set ann->desire.eating=2 ann->desire.order=1
    - wait 2h
    - expect: {facts: ann->need.eating=60 ann->need.order=80 ann->need.power=100}

- name: A need is pursued once it is below the threshold, and fails where no action meets it
  steps:
    - spawn ann
    - set ann->desire.eating=1
    - wait 299m
    - expect: {that: not has ann->status.satisfy.eating}
    - wait 61s
    - expect: {facts: ann->status.satisfy.eating=failed}

- name: A need that is above its threshold is met as soon as it is wanted
  steps:
    - spawn ann
    - set ann->wants.satisfy.acceptance=true ann->wants.satisfy.curiosity=true ann->wants.satisfy.eating=true
    - set ann->wants.satisfy.family=true ann->wants.satisfy.honor=true ann->wants.satisfy.idealism=true
    - set ann->wants.satisfy.independence=true ann->wants.satisfy.order=true ann->wants.satisfy.activity=true
    - set ann->wants.satisfy.power=true ann->wants.satisfy.romance=true ann->wants.satisfy.saving=true
    - set ann->wants.satisfy.social_contact=true ann->wants.satisfy.status=true ann->wants.satisfy.tranquility=true
    - set ann->wants.satisfy.vengeance=true
    - wait 1s
    - expect: {that: not ann->wants.satisfy.eating and not has ann->status.satisfy.vengeance}
