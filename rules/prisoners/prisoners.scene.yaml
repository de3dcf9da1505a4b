- name: Caring for nobody, Alex betrays
  steps:
    - set alex->care=0 mark->care=0
    - set alex->commanded.answer_police=true mark->commanded.answer_police=true
    - wait 10s
    - expect: {who: alex, do: betray}
    - expect: {who: mark, do: betray, facts: alex->years=5 mark->years=5}
    - expect: {that: alex->scored(stay_silent) in 0.4744..0.4756 and alex->scored(betray) in 0.6244..0.6256}

- name: Between strangers, a little care keeps him silent
  steps:
    - set alex->care=0.4 mark->care=0.4
    - set alex->commanded.answer_police=true mark->commanded.answer_police=true
    - wait 10s
    - expect: {who: alex, do: stay_silent}
    - expect: {who: mark, do: stay_silent, facts: alex->years=1 mark->years=1}
    - expect: {that: alex->scored(stay_silent) in 0.4994..0.5006 and alex->scored(betray) in 0.3994..0.4006}

- name: Friends both stay silent
  steps:
    - set alex->stranger_affinity=0.5
    - set alex->friend_of(mark)=true alex->attitude(mark)=8 alex->profile.cooperation(mark)=0.8
    - set mark->friend_of(alex)=true mark->attitude(alex)=8 mark->profile.cooperation(alex)=0.8
    - set alex->commanded.answer_police=true mark->commanded.answer_police=true
    - wait 10s
    - expect: {who: alex, do: stay_silent}
    - expect: {who: mark, do: stay_silent, facts: alex->years=1 mark->years=1}
    - expect: {that: alex->scored(stay_silent) in 0.8104..0.8116 and alex->scored(betray) in 0.3154..0.3166}

- name: An honest man testifies against a guilty friend
  steps:
    - set alex->stranger_affinity=0.5
    - set alex->friend_of(mark)=true alex->attitude(mark)=8 alex->profile.cooperation(mark)=0.8
    - set mark->friend_of(alex)=true mark->attitude(alex)=8 mark->profile.cooperation(alex)=0.8
    - set alex->believed.guilty(mark)=true alex->honesty=1 alex->conviction=2
    - set alex->commanded.answer_police=true mark->commanded.answer_police=true
    - wait 10s
    - expect: {who: alex, do: betray}
    - expect: {who: mark, do: stay_silent, facts: alex->years=0 mark->years=10}
    - expect: {that: alex->scored(stay_silent) in 0.5434..0.5446 and alex->scored(betray) in 0.5814..0.5826}

- name: Alex hates the man who thinks him a friend
  steps:
    - set alex->enemy_of(mark)=true alex->attitude(mark)=-8 alex->profile.cooperation(mark)=0.8
    - set mark->friend_of(alex)=true mark->attitude(alex)=8 mark->profile.cooperation(alex)=0.8
    - set alex->commanded.answer_police=true mark->commanded.answer_police=true
    - wait 10s
    - expect: {who: alex, do: betray}
    - expect: {who: mark, do: stay_silent, facts: alex->years=0 mark->years=10}
    - expect: {that: alex->scored(stay_silent) in 0.3774..0.3786 and alex->scored(betray) in 0.8494..0.8506}

- name: Alex spares his rival for Alice's sake
  steps:
    - set alex->rival_of(mark)=true alex->attitude(mark)=-8 alex->profile.cooperation(mark)=0.2
    - set mark->enemy_of(alex)=true mark->attitude(alex)=-8 mark->profile.cooperation(alex)=0.2
    - set alex->suitor_of(alice)=true
    - set alex->commanded.answer_police=true mark->commanded.answer_police=true
    - wait 10s
    - expect: {who: alex, do: stay_silent}
    - expect: {who: mark, do: betray, facts: alex->years=10 mark->years=0}
    - expect: {that: alex->scored(stay_silent) in 0.5614..0.5626 and alex->scored(betray) in 0.3654..0.3666}
