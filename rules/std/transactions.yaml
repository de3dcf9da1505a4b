# Transactions, after Eric Berne. A line is spoken from an ego state to an ego state:
#   means: {transaction: {voice: child, addressing: parent}}
# The one addressed is then asked for a line on `talk.reply`, or on `talk.stall` if the transaction was crossed.
pack: transactions
use: occ

events: [transaction, talk.good_morning, talk.grumble, talk.ask_about_keys, talk.seek_advice]

facts:
  # These come with a transaction. A hidden one runs beneath the words.
  voice: &spoken {one_of: [parent, adult, child], default: adult}
  addressing: *spoken
  covert.voice: &covert {one_of: [parent, adult, child]}
  covert.addressing: *covert
  # A line that opens a run gives its topic and its form. A ritual and a game also have a length, in lines.
  topic: character
  form: {one_of: [ritual, pastime, game], default: pastime}
  length: {type: number, default: 4}
  # These come with the events that ask for the next line.
  turn: number
  mended: flag
  opener: character

  # What each last said to the other.
  talk.voice: &said {one_of: [parent, adult, child], args: other}
  talk.addressing: *said
  talk.covert_voice: *said
  talk.covert_addressing: *said
  # The run that the two are in. It is forgotten after a minute of silence.
  talk.topic: {type: character, mutual: true}
  talk.form: {one_of: [ritual, pastime, game], mutual: true}
  talk.length: {type: number, mutual: true}
  talk.opener: {type: character, mutual: true}
  talk.turns: {type: number, mutual: true}
  talk.crossings: {type: number, mutual: true, default: 0}
  talk.stalled: {type: flag, args: other, formula: talk.crossings(?other) > 0}
  sees_through_games: flag

conditions:
  talk.is_under_way: has to and not has topic and has talk.turns($to)
  talk.is_complementary: to->talk.addressing(self) == $voice and to->talk.voice(self) == $addressing
  talk.takes_the_bait: to->talk.covert_addressing(self) == $covert.voice and to->talk.covert_voice(self) == $covert.addressing
  talk.is_last_line: talk.form($to) != pastime and talk.length($to) <= $talk.turns($to) + 1

feelings:
  - id: transactions.notes
    on: transaction
    as: doer
    when: has to
    remember:
      - talk.voice($to) = $voice for 1m
      - talk.addressing($to) = $addressing for 1m
      - forget talk.covert_voice($to)
  - id: transactions.notes_the_hidden
    on: transaction
    as: doer
    when: has to and has covert.voice and has covert.addressing
    remember:
      - talk.covert_voice($to) = $covert.voice for 1m
      - talk.covert_addressing($to) = $covert.addressing for 1m

  # Of the rest, only the best applies.
  - id: transactions.opens
    <<: &move {on: transaction, as: doer, group: transaction}
    when: has to and has topic
    remember:
      - talk.topic($to) = $topic
      - talk.form($to) = $form
      - talk.length($to) = $length
      - talk.opener($to) = self
      - talk.turns($to) = 1 for 1m
      - forget talk.crossings($to)
    then: {ask: to, on: talk.reply, facts: {topic: $topic, turn: 2}}

  - id: transactions.goes_on
    <<: *move
    when: talk.is_under_way and talk.is_complementary
    remember:
      - talk.turns($to) += 1 for 1m
      - forget talk.crossings($to)
    then:
      ask: to
      on: talk.reply
      facts: {topic: $talk.topic($to), turn: $talk.turns($to) + 2, mended: $talk.stalled($to)}

  - id: transactions.crosses
    <<: *move
    when: talk.is_under_way and not talk.is_complementary
    remember:
      - talk.turns($to) += 0 for 1m
      - talk.crossings($to) += 1 for 1m
    then: {ask: to, on: talk.stall, facts: {topic: $talk.topic($to), turn: $talk.crossings($to) + 1}}

  - id: transactions.completes
    <<: *move
    priority: 1
    when: talk.is_under_way and talk.is_complementary and talk.is_last_line and talk.form($to) == ritual
    remember: forget talk.turns($to)
    attitude: 0.2
    toward: to

  - id: transactions.pays_off
    <<: *move
    priority: 1
    when: talk.is_under_way and talk.is_complementary and talk.is_last_line and talk.form($to) == game
    remember: forget talk.turns($to)
    then:
      - {ask: to, on: talk.pay_off, facts: {topic: $talk.topic($to), opener: $talk.opener($to)}}
      - {ask: self, on: talk.pay_off, facts: {topic: $talk.topic($to), opener: $talk.opener($to), from: $to}}

  - id: transactions.declines_the_game
    <<: *move
    priority: 2
    when: talk.is_under_way and talk.is_complementary and talk.form($to) == game and not talk.takes_the_bait
    remember: forget talk.turns($to)
    then: {ask: to, on: talk.no_game, facts: {topic: $talk.topic($to)}}

# Four runs to start from. Each begins when the game raises its event, with the other as `from`.
rules:
  # A ritual: four lines, always the same.
  - id: transactions.morning
    on: talk.good_morning
    say: Morning, {from}.
    means: {transaction: {topic: morning, form: ritual, length: 4}}
  - {id: transactions.morning_2, on: talk.reply, when: topic == morning and turn == 2, means: transaction, say: Morning. Keeping well?}
  - {id: transactions.morning_3, on: talk.reply, when: topic == morning and turn == 3, means: transaction, say: Can't complain. You?}
  - {id: transactions.morning_4, on: talk.reply, when: topic == morning and turn == 4, means: transaction, say: Can't complain.}

  # A pastime, Parent to Parent. It lasts as long as anyone has something to add.
  - id: transactions.grumble
    on: talk.grumble
    say: Have you seen what they charge for a loaf?
    means: {transaction: {topic: decline, voice: parent, addressing: parent}}
  - id: transactions.grumble_on
    on: talk.reply
    when: topic == decline and turn <= 5
    means: {transaction: {voice: parent, addressing: parent}}
    say:
      - And it's all air, these days.
      - Nobody learns a trade any more.
      - I blame the parents.
      - Even the winters used to be better made.

  # A plain question is heard as a telling-off. The talk stalls until the asker takes the part that was offered.
  - id: transactions.keys
    on: talk.ask_about_keys
    say: Do you know where the keys are?
    means: {transaction: {topic: keys}}
  - id: transactions.keys_crossed
    on: talk.reply
    when: topic == keys and turn == 2
    means: {transaction: {voice: child, addressing: parent}}
    say: Why is it always my fault?
  - id: transactions.keys_mended
    on: talk.stall
    when: topic == keys
    means: {transaction: {voice: parent, addressing: child}}
    say: Nobody's cross with you. Have a think.
  - id: transactions.keys_found
    on: talk.reply
    when: topic == keys and mended
    say: They might be in my other coat.

  # A game. In the open, two Adults solve a problem. Beneath that, a Child proves that no Parent can help.
  - id: transactions.problem
    on: talk.seek_advice
    say: I can never get to sleep.
    means:
      transaction: {topic: advice, form: game, length: 7, covert.voice: child, covert.addressing: parent}
  - id: transactions.why_dont_you
    on: talk.reply
    when: topic == advice and talk.opener($from) != self
    means: {transaction: {covert.voice: parent, covert.addressing: child}}
    order: cycle
    say:
      - Why don't you read for a while?
      - Why don't you take a walk first?
      - Why don't you try warm milk?
  - id: transactions.yes_but
    on: talk.reply
    when: topic == advice and talk.opener($from) == self
    means: {transaction: {covert.voice: child, covert.addressing: parent}}
    order: cycle
    say:
      - Yes, but then I have to know how it ends.
      - Yes, but the air wakes me up.
      - Yes, but I'd have to get up to warm it.
  - id: transactions.gives_up
    on: talk.pay_off
    when: topic == advice and opener != self
    feel: {distress: 3}
    say: Then I don't know what to tell you.
  - id: transactions.wins
    on: talk.pay_off
    when: topic == advice and opener == self
    feel: {gloating: 4}
    toward: from
    say: No. Nobody ever does.
  - id: transactions.over_to_you
    on: talk.reply
    when: topic == advice and talk.opener($from) != self and sees_through_games
    means: transaction
    say: That sounds hard. What will you do about it?
  - id: transactions.no_fun
    on: talk.no_game
    when: topic == advice
    say: Oh. I hadn't got that far.
