- name: A shove is resented, and then apologised for
  steps:
    - event shove from=tobias to=mabel
    - expect: {who: mabel, rule: watch_it, that: mabel->anger(tobias) > 0}
    - wait 5s
    - expect: {who: tobias, do: apologise}

- name: A hungry person works for bread
  steps:
    - set mabel->fullness=20
    - wait 30s
    - expect: {who: mabel, do: carry_sacks}
    - expect: {who: mabel, do: carry_sacks}
    - expect: {who: mabel, do: buy_bread}
    - expect: {who: mabel, do: eat}
    - expect: {that: mabel->fullness > 70}
