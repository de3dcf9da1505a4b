# The storylets are in `props.yaml`.
- name: In a lull, a storylet is cast from those who fit
  steps:
    - spawn ann
    - spawn bob
    - set bob->restless=true world.director.off=false
    - wait 59s
    - expect: silence
    - wait 2s
    - expect: {who: bob, rule: paces}

- name: It passes over those who are away, and the player
  steps:
    - set ann->restless=true bob->restless=true cy->restless=true cy->off.suggestions=true world.director.off=false
    - present ann off
    - wait 181s
    - expect: {who: bob}
    - expect: {who: bob}
    - expect: {who: bob}
    - expect: silence

- name: Tension puts it off
  steps:
    - spawn ann
    - set ann->restless=true world.director.off=false
    - wait 10s
    - event appraised to=ann good_for_me=-3
    - expect: {do: express}
    - wait 100s
    - expect: silence
    - wait 15s
    - expect: {who: ann, rule: paces}

- name: After a peak has faded, it leaves three minutes of quiet
  steps:
    - spawn ann
    - set ann->restless=true world.director.off=false
    - event appraised to=ann good_for_me=-8
    - expect: {do: express, facts: world.director.phase=peak world.director.tension=8}
    - wait 200s
    - expect: {facts: world.director.phase=quiet}
    - expect: silence
    - wait 60s
    - expect: {who: ann, rule: paces, facts: world.director.phase=building}

- name: A peak passes while it is off, and no storylet follows
  steps:
    - spawn ann
    - set ann->restless=true world.director.off=true
    - event appraised to=ann good_for_me=-8
    - expect: {do: express, facts: world.director.phase=peak}
    - wait 1h
    - expect: {facts: world.director.phase=building}
    - expect: silence
