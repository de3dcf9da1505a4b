# What the inspector can ask, and who answers truthfully. The words of the answers are in `voices`.
events: [talk]
allow: no-fallback # The gander cannot be questioned.

facts:
  world.last_engaged: {type: character, note: whom the inspector has just finished talking to}

conditions:
  likes_inspector: attitude(inspector) >= 2
  resents_inspector: attitude(inspector) <= -3

rules:
  - id: questions_a_suspect
    on: talk
    who: suspect
    urgency: 1
    resume: true
    remember: [world.engaged = self, forget can_be_asked_for_a_source, forget is_out_of_news]
    script: 'raise("address", #{from: "inspector", to: get("who")})'
    steps:
      - call: {on: hello}
      - remember: case.has_met = true
      - label: hub
      - choices:
          - text: Where were you at ten last night?
            once: true
            steps: [call: gives_a_statement]
            goto: hub
          - text: You weren't at {story}. {case.missed_by} never saw you there.
            when: case.is_caught_out and not case.has_owned_up
            steps:
              - call: {on: own_up}
              - remember: case.has_owned_up = true
              - {ask: tansy, on: weigh_the_secret}
            goto: hub
          - text: You say {pal} was with you. Think again.
            when: is_covering and case.has_named_company and pal->case.is_caught_out
            steps: [call: takes_back_the_alibi]
            goto: hub
          - text: Between friends, was {pal} really with you at ten?
            when: likes_inspector and case.has_named_company and vouches_for($pal) and not pal->case.is_caught_out
            once: true
            steps:
              - if: is_covering
                steps: [call: takes_back_the_alibi]
                else: [call: {on: stand_by_it}]
            goto: hub
          - text: You were seen with {inspector->believed.carried($who)}.
            when: case.denied_tool and has inspector->believed.carried(self)
            once: true
            steps: [call: {on: make_excuse}]
            goto: hub
          - text: No quarrel? You had {inspector->believed.grievance($who)} from him.
            when: case.denied_quarrel and proof.motive and not case.admitted_quarrel
            steps: [call: admits_the_quarrel]
            goto: hub
          - text: Did Mr Crale call on you yesterday?
            once: true
            steps: [call: speaks_of_crale]
            goto: hub
          - text: Who was out with tools last night? Were you?
            once: true
            steps: [call: speaks_of_tools]
            goto: hub
          - text: What are people saying?
            when: not is_out_of_news
            steps: [call: speaks_of_the_neighbours]
            goto: hub
          - text: Who told you that?
            when: can_be_asked_for_a_source
            steps:
              - call: {on: name_source}
              - remember: forget can_be_asked_for_a_source
            goto: hub
          - text: I believe this {keepsake} is yours.
            when: case.keepsake_is == found
            remember: [case.keepsake_is = returned, forget is_out_of_news]
            means: return_keepsake
            steps: [call: {on: take_back_keepsake}]
            goto: hub
          - text: I owe you an apology.
            when: slur(self) or cold_shoulder(self)
            means: apologise
            steps: [call: {on: accept_apology}]
            goto: hub
          - text: (Try something underhand.)
            goto: underhand
          - text: That's all for now.
            steps: [call: {on: goodbye}]
      - goto: leaves_off

      - label: underhand
      - choices:
          - text: It's no use. I know that it was you.
            once: true
            means: accuse
            steps:
              - call: {on: be_bluffed}
              - {ask: anyone, on: gasp}
            goto: hub
          - text: (Start a rumour.)
            steps: [call: starts_a_rumour]
            goto: hub
          - text: You're boring me. Good day.
            means: snub
            steps: [call: {on: be_walked_out_on}]
          - text: (Think better of it.)
            goto: hub
      - goto: leaves_off

  - id: questions_crale
    on: talk
    who: crale
    urgency: 1
    resume: true
    remember: world.engaged = self
    steps:
      - call: {on: hello}
      - remember: case.has_met = true
      - label: hub
      - choices:
          - text: Tell me about the goose.
            once: true
            steps: [call: TheGoose]
            goto: hub
          - text: Where were you at ten last night?
            once: true
            steps: [call: gives_a_statement]
            goto: hub
          - text: Does anyone wish you ill?
            once: true
            steps:
              - call: {on: deny_enemies}
              - {ask: self, on: testify, facts: {subject: "grievance"}}
              - {ask: self, on: testify, facts: {subject: "grievance"}}
              - call: {on: forget_the_rest}
            goto: hub
          - text: Did you see anyone with tools?
            once: true
            steps:
              - {ask: self, on: testify, facts: {subject: "carried"}}
              - {ask: self, on: testify, facts: {subject: "carried"}}
              - call: {on: know_no_more_of_tools}
            goto: hub
          - text: That's all for now.
            steps: [call: {on: goodbye}]
      - goto: leaves_off

  - id: leaves_off
    steps:
      - remember: [world.last_engaged = $world.engaged, world.engaged = tansy]
      - {ask: tansy, on: remark}
      - remember: [forget world.engaged, forget world.last_engaged]

  # Whoever was really there can say who else was. A liar has to be vague, and so is anyone who never notices.
  - id: gives_a_statement
    steps:
      - call: {on: give_alibi}
      - remember: case.has_statement = true
      - if: was_in_company and (is_covering or not is_unobservant)
        steps:
          - {call: {on: saw.bunce}, when: vouches_for(bunce)}
          - {call: {on: saw.gideon}, when: vouches_for(gideon)}
          - {call: {on: saw.quill}, when: vouches_for(quill)}
          - {call: {on: saw.finch}, when: vouches_for(finch)}
          - {call: {on: saw.pomfret}, when: vouches_for(pomfret)}
          - {call: {on: saw.jem}, when: vouches_for(jem)}
          - {call: {on: saw.crale}, when: vouches_for(crale)}
          - call: {on: saw_nobody_else}
          - remember: case.has_named_company = true
        else:
          - call: {on: be_vague}
          - {ask: anyone, on: object}

  - id: takes_back_the_alibi
    remember: [forget is_covering, case.has_recanted = true]
    steps: [call: {on: recant}]

  - id: knows_better
    on: object
    who: suspect
    when: was_at == $from->story and believed.was_at($from) != $was_at and pal != $from and not is_unobservant
    remember: from->case.heckled_by = self
    steps:
      - call: {on: heckle}
      - {ask: from, on: retort}

  # Hiding a quarrel is a matter of scruples, and no sign of guilt.
  - id: speaks_of_crale
    steps:
      - if: has grievance and (scruples > 3 or likes_inspector)
        steps: [call: admits_the_quarrel]
        else:
          - call: {on: deny_quarrel}
          - remember: case.denied_quarrel = true

  - id: admits_the_quarrel
    means: {admit: {grievance: $grievance}}
    remember: case.admitted_quarrel = true
    steps: [call: {on: complain_of_crale}]

  - id: speaks_of_tools
    steps:
      - if: has carried and not took_goose
        steps: [call: admits_the_odd_job]
        else:
          - call: {on: deny_tool}
          - remember: case.denied_tool = true
      - {ask: self, on: testify, facts: {subject: "carried"}}
      - {ask: self, on: testify, facts: {subject: "carried"}}
      - {ask: self, on: testify, facts: {subject: "carried"}}
      - call: {on: know_no_more_of_tools}

  - id: admits_the_odd_job
    means: {admit: {carried: $carried}}
    remember: case.explained_tool = true
    steps: [call: {on: explain_odd_job}]
