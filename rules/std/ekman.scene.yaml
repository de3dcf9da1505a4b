- name: The game is told of a face, and can watch it fade
  steps:
    - event appraised to=ann from=bob good_for_me=-4 praise=-6
    - expect: {who: ann, do: express face=anger strength=0.5}
    - wait 15s
    - expect: {facts: ann->face=anger ann->face.anger=0.25}
    - wait 30s
    - expect: {facts: ann->face=neutral}

- name: Happiness
  steps:
    - event appraised to=ann good_for_me=5
    - expect: {facts: ann->face=happiness}

- name: Sadness
  steps:
    - event appraised to=ann good_for_me=-5
    - expect: {facts: ann->face=sadness}

- name: Fear
  steps:
    - event appraised to=ann goal=escape likelihood=0.1
    - expect: {facts: ann->face=fear}

- name: Disgust
  steps:
    - event appraised to=ann object=stew liking=-5
    - expect: {facts: ann->face=disgust}

- name: Surprise gives way to what lies under it
  steps:
    - event appraised to=ann goal=escape likelihood=1
    - expect: {do: express face=surprise strength=0.5}
    - expect: {facts: ann->face=surprise}
    - wait 3s
    - expect: {facts: ann->face=happiness}
