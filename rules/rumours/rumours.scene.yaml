- name: A rumour goes from mouth to mouth, and each can say where it came from
  steps:
    - &indoors set ned->is_out_and_about=false prue->is_out_and_about=false dot->is_out_and_about=false colonel->is_out_and_about=false vicar->is_out_and_about=false
    - earshot prue vicar
    - earshot vicar colonel
    - event chat from=prue to=vicar
    - wait 10s
    - expect: {who: prue, rule: saw_it}
    - event chat from=vicar to=colonel
    - wait 10s
    - expect: {who: vicar, rule: has_news}
    - expect: {that: "colonel->believed.took_marrow(ned) and colonel->belief.source(took_marrow, ned) == vicar"}
    - event ask_source from=colonel to=vicar
    - wait 10s
    - expect: {say: I had it from Prue.}
    - event ask_source from=vicar to=prue
    - wait 10s
    - expect: {rule: own_eyes}
    # Nobody tells the same person twice, or tells it back.
    - event chat from=prue to=vicar
    - wait 10s
    - expect: silence

- name: Ned denies it to the one who saw him, and she holds it against him
  steps:
    - *indoors
    - event ask_about from=prue to=ned gossip.about=ned
    - wait 10s
    - expect: {who: ned, rule: protests}
    - expect: {who: prue, rule: calls_it_a_lie}
    - expect: {that: "prue->believed.took_marrow(ned) and prue->anger(ned) > 1 and prue->attitude(ned) < 0"}

- name: Dot covers for Ned and blames the Colonel, until the pantry is searched
  steps:
    - *indoors
    - earshot dot vicar
    - event creep_off from=ned witnesses=dot took_marrow=true
    - event ask_about from=vicar to=dot gossip.about=ned
    - wait 10s
    - expect: {who: dot, rule: vouches}
    - event chat from=dot to=vicar
    - wait 10s
    - expect: {who: dot, say: I saw the Colonel go past with that marrow in a bonnet.}
    - event search from=colonel to=vicar witnesses= took_marrow=false
    - wait 10s
    - expect: {who: vicar, say: "That is a wicked fib, Dot, and on a Saturday too."}
    - expect: {that: vicar->belief.doubt(dot) > 0.9}

- name: Old news is not brought up, but is told when asked for
  steps:
    - *indoors
    - set vicar->believed.took_marrow(ned)=true
    - wait 2d
    - event chat from=vicar to=colonel
    - wait 10s
    - expect: silence
    - event ask_about from=colonel to=vicar gossip.about=ned
    - wait 10s
    - expect: {rule: has_news}
    - event ask_source from=colonel to=vicar
    - wait 10s
    - expect: {rule: common_talk}
    - event ask_about from=colonel to=vicar gossip.about=prue
    - wait 10s
    - expect: {rule: no_idea}

- name: News of a place goes round as well
  steps:
    - *indoors
    - event search to=vicar witnesses= world.marrow=barrow
    - event chat from=colonel to=vicar
    - wait 10s
    - expect: {who: vicar, say: They say it's in the barrow.}
