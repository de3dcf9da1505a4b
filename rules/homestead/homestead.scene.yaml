- name: A horse is a joy
  steps:
    - &settle >-
      set tam->idle=true ysolde->idle=true grub->idle=true linnet->idle=true
      weasel->idle=true ironhand->idle=true fortune->idle=true
    - set tam->horse=false
    - expect: {facts: tam->quality=7}
    - event give_horse from=linnet to=tam
    - expect: {rule: tam.delighted, facts: tam->quality=13 tam->joy=5.5}

- name: A field that nothing will bring back is a sorrow
  steps:
    - *settle
    - event flood to=tam
    - expect: {rule: tam.mourns_field, that: tam->distress > 5 and tam->anger == 0}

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
    - expect: {rule: tam.defiant, facts: tam->quality=9.4, that: tam->anger(weasel) > 4 and tam->fear == 0}

- name: A threat from someone stronger brings fear
  steps:
    - *settle
    - event menace from=ironhand to=tam odds_given=0.5
    - expect: {rule: tam.frightened, facts: tam->quality=8, that: tam->fear(ironhand) > 4 and tam->anger == 0}

- name: Robbed, the bully picks a fight
  steps:
    - *settle
    - set weasel->commanded.steal_horse(grub)=true
    - wait 5s
    # With no draw to anything else, what he feels decides.
    - set grub->idle=false grub->quality.calm=0
    - wait 5s
    - expect: {do: steal_horse}
    - expect: {rule: grub.robbed}
    - expect: {who: grub, do: brawl to=weasel}

- name: Robbed, the pacifist goes off alone
  steps:
    - *settle
    - set weasel->commanded.steal_horse(linnet)=true
    - wait 5s
    - set linnet->idle=false linnet->quality.calm=0
    - wait 5s
    - expect: {do: steal_horse}
    - expect: {rule: linnet.robbed}
    - expect: {who: linnet, rule: linnet.cools_off, do: walk_alone}

- name: A horse that cannot be won back is a sorrow, and not the sorrow of a field
  steps:
    - *settle
    - set ironhand->commanded.steal_horse(tam)=true
    - wait 5s
    - expect: {do: steal_horse}
    - expect: {rule: tam.outmatched, that: tam->distress > 5 and tam->anger == 0}

- name: The day turns with nobody stirring
  steps:
    - *settle
    - wait 18h
    - expect: {facts: world.time=night}
    - wait 7h
    - expect: {facts: world.time=morning}

- name: An outlaw who is broke gives notice, and comes after dark
  steps:
    - *settle
    - wait 12h
    - set grub->horse=false linnet->horse=false ironhand->money=0 ironhand->idle=false
    - wait 1m
    - expect: {rule: ironhand.menaces, do: menace to=tam}
    - expect: {rule: tam.frightened, facts: tam->horse=true}
    - wait 11h
    - expect: {facts: tam->horse=false tam->robbed_by=ironhand ironhand->horse=true}

- name: Paying up buys peace
  steps:
    - *settle
    - set ironhand->mark=tam tam->money=25
    - event menace from=ironhand to=tam
    - wait 10s
    - set tam->commanded.pay_off(ironhand)=true
    - wait 21m
    - expect: {facts: tam->money=5 tam->quality=13, that: tam->joy > 2 and not has ironhand->mark}

- name: A tracked horse comes home
  steps:
    - *settle
    - set weasel->commanded.steal_horse(tam)=true
    - wait 10s
    - set tam->commanded.track_thief=true
    - wait 1h
    - report tam track_thief found
    - wait 10s
    - expect: {facts: tam->horse=true weasel->horse=false, that: tam->joy > 4}

- name: A horse that was seen and then sold is mourned a second time
  steps:
    - *settle
    - set world.time=afternoon ironhand->horse=true tam->horse=false tam->robbed_by=ironhand tam->sighting=true
    - set ironhand->commanded.sell_horse=true
    - wait 121m
    - expect: {do: sell_horse}
    - expect: {rule: tam.horse_gone, that: tam->distress > 2 and not has tam->robbed_by}

- name: The soldier fights a thief, and a neighbour has his horse back
  steps:
    - *settle
    - set weasel->horse=true tam->horse=false tam->robbed_by=weasel world.time=afternoon
    - set ysolde->commanded.brawl(weasel)=true
    - wait 20s
    - expect: {rule: ysolde.fights_thief}
    - expect: {rule: weasel.challenged}
    - report ysolde brawl won
    - wait 20s
    - expect: {facts: tam->horse=true weasel->horse=false weasel->bruises=true ysolde->energy=6}

- name: A beating gives the loser a quarrel
  steps:
    - *settle
    - expect: {facts: tam->quarrel(grub)=none grub->quarrel(tam)=sport}
    - set grub->commanded.brawl(tam)=true
    - wait 20s
    - report grub brawl won
    - wait 20s
    - expect: {facts: tam->quarrel(grub)=rematch, that: tam->anger(grub) > 0 and tam->attitude(grub) < -1}

- name: A flooded farmer clears new ground in time
  steps:
    - *settle
    - event flood to=tam
    - set tam->idle=false
    - wait 2d
    - expect: {facts: tam->field=true, applies: new_field}

- name: A farmer with no horse works for another
  steps:
    - *settle
    - event colic to=tam
    - expect: {rule: tam.mourns_horse}
    - set tam->idle=false
    - wait 3d
    - expect: {facts: tam->horse=true}

- name: The bully mourns his dog, and is not keeping the pup
  steps:
    - *settle
    - event old_age to=grub
    - expect: {rule: grub.mourns_dog, that: grub->distress > 5}
    - wait 1d
    - event stray to=grub
    - expect: {rule: grub.adopted, that: grub->joy > 2}
