- name: The four zones
  steps:
    - set ann->position.x=0 ann->position.y=0
    - set a->position.x=0.3 a->position.y=0 b->position.x=0 b->position.y=1 c->position.x=-3 c->position.y=0 d->position.x=3 d->position.y=4 e->position.x=6 e->position.y=8
    - expect: {facts: ann->zone(a)=intimate ann->zone(b)=personal ann->zone(c)=social ann->zone(d)=public ann->zone(e)=far ann->distance_to(d)=5}

- name: Seen, half seen, sensed, and in the blind spot
  steps:
    - set ann->position.x=0 ann->position.y=0 ann->facing=90
    - set a->position.x=1 a->position.y=10 b->position.x=-5 b->position.y=1 c->position.x=3 c->position.y=-2 d->position.x=0 d->position.y=-3 e->position.x=0 e->position.y=-1 f->position.x=0 f->position.y=40
    - expect: {facts: ann->sight(a)=central ann->sight(b)=peripheral ann->sight(c)=sensed ann->sight(d)=none ann->sight(e)=sensed ann->sight(f)=none}

- name: The way to turn is the short way round
  steps:
    - set ann->position.x=0 ann->position.y=0 bob->position.x=0 bob->position.y=-1 ann->facing=-540
    - expect: {facts: ann->turn_to(bob)=90}
