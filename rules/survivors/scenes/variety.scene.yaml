- name: Small talk has a first line and a last
  steps:
    - raise idle who=mara
    - expect: {say: "Quiet, isn't it?"}
    - wait 5s
    - raise idle who=mara
    - expect: {say: [My feet have stopped reporting in., I miss traffic.]}
    - wait 5s
    - raise idle who=mara
    - expect: {say: [My feet have stopped reporting in., I miss traffic.]}
    - wait 5s
    - raise idle who=mara
    - expect: {say: I've run out of things to say.}

- name: Only someone with a kit mentions it
  steps:
    - raise take_damage who=dev health=30
    - expect: {say: I can't take much more of that.}
    - stop dev
    - wait 21s
    - raise take_damage who=otis health=30
    - expect: {say: Good thing I kept this kit.}

- name: A close call can draw on the shared oaths
  steps:
    - raise see_zombie who=dev distance=1
    - wait 5s
    - raise see_zombie who=dev distance=1
    - wait 5s
    - raise see_zombie who=dev distance=1
    - expect: {rule: zombie_close, do: flinch}

- name: Not every scratch gets a yelp
  steps:
    - raise take_damage who=mara
    - raise take_damage who=otis
    - raise take_damage who=june
    - raise take_damage who=dev
    - expect: {rule: ouch}

- name: Spawned guards challenge a stranger once, then cycle
  steps:
    - spawn guard_1 guard
    - spawn guard_2 guard
    - raise greet who=guard_1 from=june
    - expect: {rule: guard_challenge}
    - raise greet who=guard_2 from=june
    - expect: {say: Move along.}
    - wait 5s
    - raise greet who=guard_1 from=june
    - expect: {say: Keep moving.}
    - remove guard_2
    - raise greet who=guard_2 from=june
    - expect: {reason: absent}
