- name: Mara brags, then holds off for thirty seconds
  steps:
    - raise see_zombie who=mara distance=12
    - expect: {rule: brag, facts: mara->bragged=true world.brags=1}
    - wait 29s
    - raise see_zombie who=mara distance=12
    - expect: {rule: zombie}
    - save
    - wait 5s
    - raise see_zombie who=mara distance=12
    - expect: {rule: brag, facts: world.brags=2}

- name: A cooldown is each speaker's own
  steps:
    - set world.danger=true
    - raise reload who=dev
    - wait 3s
    - raise reload who=dev
    - expect: {reason: no_match}
    - raise reload who=otis
    - expect: {rule: reload}
    - wait 5s
    - raise reload who=dev
    - expect: {rule: reload}

- name: Only the first to see a lurker is surprised
  steps:
    - raise see_lurker who=june distance=9
    - expect: {rule: lurker_first_time}
    - raise see_lurker who=dev distance=9
    - expect: {rule: lurker, do: point distance=9}

- name: Each body is mourned once
  steps:
    - raise see_body who=dev body=otis
    - expect: {say: "Oh, Otis. No."}
    - raise see_body who=june body=otis
    - expect: silence
    - raise see_body who=june body=dev
    - expect: {say: "Oh, Devraj. No."}

- name: A grudge builds toward one person, and a rescue clears it
  steps:
    - raise friendly_fire who=dev from=june
    - wait 10s
    - expect: {say: Ow! Same side!}
    - expect: {who: june, rule: apologise}
    - raise friendly_fire who=dev from=june
    - expect: {say: "Watch it, June!", facts: dev->grudge(june)=2 dev->grudge(mara)=0}
    - wait 10s
    - raise friendly_fire who=dev from=june
    - expect: {rule: friendly_fire_again, do: glare at=june}
    - wait 10s
    - raise revived who=dev from=june
    - expect: {rule: revived_by_the_shooter, facts: dev->grudge(june)=0 dev->saved_by=june}

- name: Kills are counted in silence
  steps:
    - set june->kills=8
    - raise kill who=june
    - expect: silence
    - raise kill who=june
    - expect: {say: "That's 10! Is anybody else counting? Because I'm winning."}

- name: Now and then a headshot gets a remark
  seed: 1
  steps:
    - raise kill who=otis headshot=true
    - wait 5s
    - raise kill who=otis headshot=true
    - wait 5s
    - raise kill who=otis headshot=true
    - wait 5s
    - raise kill who=otis headshot=true
    - expect: {facts: otis->kills=4}

- name: June hums when her mood comes up high
  steps:
    - force first_meal who=dev
    - stop dev
    - raise idle who=june mood=95
    - expect: {do: hum}

- name: Devraj counts the rations only after the talk of food
  steps:
    - raise idle who=dev
    - expect: {rule: first_meal}
    - wait 30s
    - raise idle who=dev
    - expect: {say: At this rate we have food for 2 days. I rounded down.}
