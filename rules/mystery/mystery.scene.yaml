# With the seed 2, Gideon takes the goose and the Major covers for him. Jem was with his foxes, and lies about that.
- name: A whole case, from the terminal's menu
  seed: 2
  steps:
    - wait 100s
    - raise play
    - wait 10s
    - choose Get off the bus.
    - wait 20s
    - choose Who does it belong to?
    - wait 40s
    - choose Where do I start?
    - wait 30s
    - choose Search somewhere.
    - wait 1s
    - choose The manor.
    - wait 30s
    - expect: {facts: world.knows_way_in=true world.way_in=crowbar}
    - choose Question somebody.
    - wait 1s
    - choose 7
    - wait 15s
    - choose Where were you at ten last night?
    - wait 30s
    - choose Does anyone wish you ill?
    - wait 30s
    - choose That's all for now.
    - wait 15s
    - choose Question somebody.
    - wait 1s
    - choose 2
    - wait 20s
    - choose Where were you at ten last night?
    - wait 20s
    - expect: {that: gideon->case.is_caught_out}
    - choose 1
    - wait 25s
    - choose That's rather good.
    - wait 20s
    - choose Did Mr Crale call on you yesterday?
    - wait 10s
    - choose That's all for now.
    - wait 15s
    - choose Search somewhere.
    - wait 1s
    - choose The pond.
    - wait 40s
    - expect: {facts: gideon->case.haunt_showed=nothing}
    - choose Read the notebook.
    - wait 10s
    - choose 3
    - wait 40s
    - choose Talk to Tansy, or make an accusation.
    - wait 5s
    - choose I'm ready to make an accusation.
    - wait 15s
    - choose I accuse Gideon.
    - wait 15s
    - choose He was insulting.
    - wait 15s
    - choose With the forge crowbar.
    - wait 15s
    - choose The alibi is a lie, and nothing has taken its place.
    - wait 15s
    - choose I have not found the goose.
    - wait 3m
    - expect: {facts: world.verdict=confessed world.theft.thief=gideon}

- name: The right name with no proof gets no confession
  seed: 2
  steps:
    - wait 100s
    - set inspector->place=fairground
    - raise consult who=tansy from=inspector
    - wait 5s
    - choose I'm ready to make an accusation.
    - wait 15s
    - choose Not yet.
    - wait 10s
    - raise consult who=tansy from=inspector
    - wait 5s
    - choose I'm ready to make an accusation.
    - wait 15s
    - choose I accuse Gideon.
    - wait 15s
    - repeat 4 choose 1; wait 15s
    - wait 3m
    - expect: {facts: world.verdict=unproved}

- name: A wrong name ends the game, and the truth is told all the same
  seed: 2
  steps:
    - wait 100s
    - set inspector->place=fairground
    - event accuse from=inspector to=jem
    - event snub from=inspector to=finch
    - raise consult who=tansy from=inspector
    - wait 5s
    - choose I'm ready to make an accusation.
    - wait 15s
    - choose I accuse Jem.
    - wait 15s
    - repeat 4 choose 1; wait 15s
    - wait 3m
    - expect: {facts: world.verdict=mistaken}
    - expect: {that: tansy->played(tells.jem_night) and tansy->played(tells.slur)}

- name: A pal covers for the thief, and takes it back when someone else tells the truth
  seed: 2
  steps:
    - wait 100s
    - set inspector->place=lodge
    - raise talk who=pomfret from=inspector
    - wait 15s
    - choose Where were you at ten last night?
    - wait 30s
    - expect: {facts: gideon->case.backed_by=pomfret}
    - set gideon->case.has_statement=true crale->case.has_named_company=true
    - wait 1s
    - choose You say Gideon was with you. Think again.
    - wait 15s
    - expect: {facts: gideon->case.is_backed=false pomfret->case.has_recanted=true}

- name: Someone who is accused stops talking until there is an apology
  seed: 2
  steps:
    - wait 100s
    - set inspector->place=church
    - raise talk who=quill from=inspector
    - wait 20s
    - choose (Try something underhand.)
    - wait 1s
    - choose It's no use. I know that it was you.
    - wait 15s
    - choose What are people saying?
    - expect: {who: inspector}
    - wait 10s
    - expect: {rule: quill.clams_up}
    - choose That's all for now.
    - wait 15s
    - raise talk who=quill from=inspector
    - wait 10s
    - expect: {rule: quill.recalls_accusation}
    - choose I owe you an apology.
    - wait 10s
    - expect: {that: quill->attitude(inspector) > -3 and not quill->slur(quill)}

- name: The inspector's rumour goes round, and sends the thief to the goose
  seed: 2
  steps:
    - wait 100s
    - event open_the_case from=tansy
    - set inspector->place=inn
    - event insinuate from=inspector to=bunce spoken=true victim=gideon gideon->took_goose=true
    - wait 15m
    - expect: {facts: world.whispering(gideon)=true gideon->case.bolted_to=church}
    - expect: {that: "pomfret->belief.source(took_goose, gideon) != inspector"}

- name: The gander breaks into an interview, which is then taken up again
  seed: 2
  steps:
    - wait 100s
    - set inspector->place=forge gander->place=forge
    - raise talk who=gideon from=inspector
    - wait 1s
    - raise attack who=gander bitten=gideon
    - wait 15s
    - expect: {say: HONK!}
    - expect: {say: Ow. Goose. Anyway., cut_off: gideon}
    - expect: {say: Gideon. Smith. That's my crowbar they all borrow.}
