- name: Anne expects Sally, who was out of the room, to look in the old place. Sally does, and then in the new
  steps:
    - set sally->commanded.put_in(basket)=true
    - wait 1s
    - present sally off
    - set anne->commanded.put_in(box)=true
    - wait 1s
    - present sally on
    - set anne->commanded.watch(sally)=true
    - wait 5s
    - expect: {who: sally, do: put_in place=basket}
    - expect: {who: anne, do: put_in place=box}
    - expect: {say: "Watch her: look_in(basket)."}
    - set sally->wants.fetch_marble=true
    - wait 10s
    - expect: {who: sally, do: look_in place=basket}
    - expect: {who: sally, say: But I put it right here!}
    - expect: {who: sally, do: look_in place=box}
    - expect: {that: sally->has_marble}

- name: Had Sally stayed, Anne would expect her to look in the new place
  steps:
    - set sally->commanded.put_in(basket)=true
    - wait 1s
    - set anne->commanded.put_in(box)=true
    - wait 1s
    - set anne->commanded.watch(sally)=true
    - wait 5s
    - expect: {do: put_in}
    - expect: {do: put_in}
    - expect: {say: "Watch her: look_in(box)."}

- name: Nora is a thief until the officer hears whose car it was
  steps:
    - event drive_off from=nora witnesses=officer took_car=true
    - raise meet who=officer from=nora
    - expect: {rule: stop_thief}
    - raise meet who=gran from=nora
    - expect: {rule: good_day}
    - wait 10s
    - event explain from=gran to=officer spoken=true nora->may_borrow_car=true
    - raise meet who=officer from=nora
    - expect: {rule: good_day}

- name: Tom goes to the club, is bullied there, and picks the cinema next time
  steps:
    - set tom->wants.night_out=true
    - wait 2h
    - expect: {who: tom, do: go_to place=club}
    - event bully from=buzz to=tom place=club
    - wait 7d
    - save
    - set tom->wants.night_out=true
    - wait 1s
    - expect: {do: go_to place=cinema, say: Not the club. Not after what Buzz did.}
