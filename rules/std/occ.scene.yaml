# A game can raise `appraised` itself, which is how these scenes reach the pack's rules directly.
# The first twelve hold the values that the FAtiMA Toolkit gives.
- name: Joy and mood fade at their own rates
  steps:
    - event appraised to=ann good_for_me=5
    - expect: {facts: ann->joy=5 ann->mood=1.5}
    - wait 15s
    - expect: {facts: ann->joy=2.5 ann->mood=1.2613}
    - wait 45s
    - expect: {facts: ann->joy=0.3125 ann->mood=0.75}

- name: A good mood makes good news better
  steps:
    - set ann->mood=4
    - event appraised to=ann good_for_me=5
    - expect: {facts: ann->joy=6.2 ann->mood=5.86}

- name: A good mood makes bad news easier
  steps:
    - set ann->mood=4
    - event appraised to=ann good_for_me=-5
    - expect: {facts: ann->distress=3.8 ann->mood=2.86}

- name: Nothing is felt above ten
  steps:
    - event appraised to=ann good_for_me=50
    - expect: {facts: ann->joy=10 ann->mood=3}

- name: My own bad deed brings shame
  steps:
    - event appraised to=ann from=ann praise=-6
    - expect: {facts: ann->shame=6 ann->mood=-1.8 ann->reproach=0}

- name: Another's bad deed that hurts me brings anger, in place of its parts
  steps:
    - event appraised to=ann from=bob good_for_me=-4 praise=-6
    - expect: {facts: ann->anger=5 ann->anger(bob)=5 ann->mood=-1.5 ann->distress=0 ann->reproach=0 ann->attitude(bob)=-1}

- name: Gloating
  steps:
    - event appraised to=ann other=bob good_for_me=4 good_for_other=-6
    - expect: {facts: ann->gloating(bob)=5 ann->mood=1.5 ann->joy=0}

- name: Love
  steps:
    - event appraised to=ann object=the_sea liking=5
    - expect: {facts: ann->love(the_sea)=3.5 ann->mood=1.05}

- name: Hope leaves the mood alone
  steps:
    - event appraised to=ann goal=escape likelihood=0.8
    - expect: {facts: ann->hope=4 ann->mood=0}

- name: Fear leaves the mood alone
  steps:
    - event appraised to=ann goal=escape likelihood=0.2
    - expect: {facts: ann->fear=4 ann->mood=0}

- name: Relief
  steps:
    - set ann->likelihood_of(escape)=0.2
    - event appraised to=ann goal=escape likelihood=1
    - expect: {facts: ann->relief=5 ann->mood=1.5}

- name: Disappointment
  steps:
    - set ann->likelihood_of(escape)=0.8
    - event appraised to=ann goal=escape likelihood=0
    - expect: {facts: ann->disappointment=5 ann->mood=-1.5}

- name: An outcome ends the hope about it, and no other
  steps:
    - event appraised to=ann goal=escape likelihood=0.8
    - event appraised to=ann goal=treasure likelihood=0.6
    - event appraised to=ann goal=escape likelihood=1
    - expect: {facts: ann->satisfaction=5 ann->hope(escape)=0 ann->hope(treasure)=3}

- name: An outcome ends the fear about it
  steps:
    - event appraised to=ann goal=escape likelihood=0.2 significance=8
    - expect: {facts: ann->fear=6.4}
    - event appraised to=ann goal=escape likelihood=0 significance=8
    - expect: {facts: ann->fears_confirmed=8 ann->fear=0}

- name: Pride
  steps:
    - event appraised to=ann from=ann praise=3
    - expect: {facts: ann->pride=3 ann->admiration=0}

- name: Admiration
  steps:
    - event appraised to=ann from=bob praise=3
    - expect: {facts: ann->admiration(bob)=3 ann->attitude(bob)=0.3}

- name: Reproach
  steps:
    - event appraised to=ann from=bob praise=-3
    - expect: {facts: ann->reproach(bob)=3 ann->attitude(bob)=-0.3}

- name: Gratification
  steps:
    - event appraised to=ann from=ann good_for_me=4 praise=2
    - expect: {facts: ann->gratification=3 ann->joy=0 ann->pride=0}

- name: Remorse
  steps:
    - event appraised to=ann from=ann good_for_me=-4 praise=-2
    - expect: {facts: ann->remorse=3 ann->distress=0 ann->shame=0}

- name: Gratitude
  steps:
    - event appraised to=ann from=bob good_for_me=4 praise=2
    - expect: {facts: ann->gratitude(bob)=3 ann->attitude(bob)=0.6}

- name: Happy for another
  steps:
    - event appraised to=ann other=bob good_for_me=2 good_for_other=6
    - expect: {facts: ann->happy_for(bob)=4}

- name: Resentment
  steps:
    - event appraised to=ann other=bob good_for_me=-2 good_for_other=6
    - expect: {facts: ann->resentment(bob)=4}

- name: Pity
  steps:
    - event appraised to=ann other=bob good_for_me=-2 good_for_other=-6
    - expect: {facts: ann->pity(bob)=4}

- name: Hate
  steps:
    - event appraised to=ann from=bob liking=-5
    - expect: {facts: ann->hate(bob)=3.5}

- name: A vile act that helps a little gives both simple emotions
  steps:
    - event appraised to=ann from=bob good_for_me=1 praise=-6
    - expect: {facts: ann->joy=1 ann->reproach=6 ann->gratitude=0 ann->anger=0}

- name: What is neither good nor bad is not felt, even in a good mood
  steps:
    - set ann->mood=4
    - event appraised to=ann good_for_me=0
    - expect: {facts: ann->joy=0 ann->distress=0 ann->mood=4}

- name: Small changes of mood add up
  steps:
    - set ann->off.habituation=true
    - event appraised to=ann good_for_me=0.1
    - event appraised to=ann good_for_me=0.1
    - expect: {facts: ann->mood=0.0627}

- name: A threshold is taken off each appraisal
  steps:
    - set ann->joy.threshold=2
    - event appraised to=ann good_for_me=5
    - expect: {facts: ann->joy=3 ann->mood=0.9}
