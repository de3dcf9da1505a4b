- name: A horse is a joy
  steps:
    - &settle set tam->idle=true ysolde->idle=true grub->idle=true linnet->idle=true weasel->idle=true
    - set tam->horse=false
    - expect: {facts: tam->quality=7}
    - event give_horse from=linnet to=tam
    - expect: {rule: delighted, facts: tam->quality=13 tam->joy=5.5}

- name: A field that nothing will bring back is a sorrow
  steps:
    - *settle
    - event flood to=tam
    - expect: {rule: grieving, that: tam->distress > 5 and tam->anger == 0}

- name: A horse that can be tracked down is a cause for anger
  steps:
    - *settle
    - set weasel->commanded.steal_horse(tam)=true
    - wait 5s
    - expect: {who: weasel, do: steal_horse}
    - expect: {say: "You'll regret that, Weasel.", that: tam->anger(weasel) > 4 and tam->distress == 0}

- name: A threat from someone weaker is a cause for anger too
  steps:
    - *settle
    - event menace from=weasel to=tam odds_given=0.3
    - expect: {rule: defiant, facts: tam->quality=9.4, that: tam->anger(weasel) > 4 and tam->fear == 0}

- name: A threat from someone stronger brings fear
  steps:
    - *settle
    - event menace from=ironhand to=tam odds_given=0.5
    - expect: {rule: frightened, facts: tam->quality=8, that: tam->fear(ironhand) > 4 and tam->anger == 0}

- name: Robbed, the bully picks a fight
  steps:
    - *settle
    - set weasel->commanded.steal_horse(grub)=true
    - wait 5s
    # With no draw to anything else, what he feels decides.
    - set grub->idle=false grub->quality.calm=0
    - wait 5s
    - expect: {do: steal_horse}
    - expect: {rule: furious}
    - expect: {who: grub, do: brawl}

- name: Robbed, the pacifist goes off alone
  steps:
    - *settle
    - set weasel->commanded.steal_horse(linnet)=true
    - wait 5s
    - set linnet->idle=false linnet->quality.calm=0
    - wait 5s
    - expect: {do: steal_horse}
    - expect: {rule: furious}
    - expect: {who: linnet, rule: cooling_off, do: walk_alone}
