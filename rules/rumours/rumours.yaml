# Someone has had the vicar's prize marrow, the night before the show. Try it: quip simulate rules/rumours --for 3h
strict: true
use: gossip

events: [creep_off, search]

facts:
  took_marrow: {type: flag, hidden: true}
  world.marrow: {one_of: [vicarage, barrow, pantry], hidden: true, default: vicarage}
  is_out_and_about: {type: flag, default: true}
  has_had_a_word: {type: flag, args: other}
  gossip.scandal: {replace: true, type: number, args: topic, formula: [{if: '?topic == took_marrow', is: 2}, 0]}

characters:
  ned: {name: Ned, facts: {took_marrow: true}}
  # She saw it all from behind her curtains.
  prue:
    name: Prue
    facts:
      believed.took_marrow(ned): true
      belief.how(took_marrow, ned): saw
      belief.source(took_marrow, ned): prue
      belief.support(took_marrow, ned): 1
  # She will not hear a word against Ned, and has never forgiven the Colonel for last year's judging.
  dot: {name: Dot, facts: {attitude(ned): 9, attitude(colonel): -9}}
  colonel: {name: the Colonel}
  vicar: {name: the vicar, facts: {attitude(prue): 4}}

actions:
  chat: {args: to, when: not has_had_a_word(?to), remember: has_had_a_word(?to) = true for 2h, duration: 10m}

goals:
  do_the_rounds: {when: is_out_and_about, perform: chat, again: 20m, weight: 0}

rules:
  - id: has_news
    on: gossip.tell
    when: gossip.topic == took_marrow and gossip.value
    say:
      - Not a word to anyone, {to}, but it was {gossip.about} who had the marrow.
      - You didn't get this from me. {gossip.about}. The marrow.
  - id: saw_it
    on: gossip.tell
    when: gossip.topic == took_marrow and gossip.value and gossip.source == self
    say: I saw {gossip.about} go past with that marrow in a bonnet.
  - id: vouches
    on: gossip.tell
    when: gossip.topic == took_marrow and not gossip.value
    say: "{gossip.about}? Wouldn't know a marrow from a mangle."
  - id: protests
    on: gossip.tell
    when: gossip.topic == took_marrow and not gossip.value and gossip.about == self
    say: Me? I was in all night, with my chest.
  - id: knows_where
    on: gossip.tell
    when: gossip.topic == world.marrow
    say: They say it's in the {gossip.value}.

  - {id: no_idea, on: gossip.know_nothing, say: "I never listen to talk, {to}. Why, is there some?"}
  - {id: passes_the_buck, on: gossip.name_source, say: "I had it from {gossip.source}."}
  - {id: own_eyes, on: gossip.name_source, when: gossip.source == self, say: "I have eyes, {to}."}
  - {id: common_talk, on: gossip.name_source, when: gossip.source == unknown, say: It's all over the village.}

  - id: calls_it_a_lie
    on: belief.contradicted
    when: evidence.exposes_teller
    cooldown: 1h
    say: That is a wicked fib, {evidence.teller}, and on a Saturday too.
