- name: Bram answers by habit, is glad of it, and borrows an oven from whoever he has seen lend one
  steps:
    - &rest set hanne->off_duty=true silas->off_duty=true ede->off_duty=true oda->off_duty=true bram->off_duty=true
    # A norm has him answer Ede, and what he has learned says how.
    - set bram->stock(bread)=2 bram->money=100 bram->friends=2.7 bram->learning.explores=0
    - 'set bram->marker(answer, "spare(?to)", MMH.false)=0.5'
    - event ask from=ede to=bram good=bread
    - wait 6s
    - expect: {who: bram, rule: bram.spares, applies: a_request_gets_an_answer, facts: ede->stock(bread)=1}
    # It leaves him better off, so he is happy, and the habit grows.
    - expect: {that: 'bram->happiness > 0.5 and bram->marker(answer, "spare(?to)", "MMH.false") > 0.7'}
    - event ask from=oda to=bram good=bread
    - wait 6s
    - expect: {who: bram, rule: bram.spares_gladly}
    # He sees how two neighbours treat a borrower.
    - event oven.keep from=hanne to=ede
    - repeat 3 event oven.keep from=silas to=ede
    - repeat 4 event oven.lend from=hanne to=oda
    - set silas->owns_oven=true hanne->owns_oven=true bram->wants.harvest_pie=true
    - wait 1m
    - expect: {who: bram, say: "Hanne, I have a pie and nowhere to put it.", facts: bram->predicted(silas)=oven.keep(bram)}
    - expect: {who: hanne, rule: lends}
    - expect: {who: bram, do: bake_pie, facts: bram->has_pie=true}

- name: Someone with nothing to spare can only refuse, and learns nothing from it
  steps:
    - *rest
    - event buy from=ede to=silas good=meat
    - wait 6s
    - expect: {who: silas, rule: silas.has_none, that: 'not has silas->marker(answer, "refuse(?to)", "MLL.true")'}

- name: A buyer pays for what he is short of, and for nothing else
  steps:
    - *rest
    - set silas->stock(candles)=2 hanne->money=50 mott->stock(candles)=9 silas->commanded.hawk(candles)=true
    - wait 1m
    - expect: {who: silas, do: sell good=candles to=hanne}
    - expect: {that: hanne->stock(candles) == 1 and hanne->money < 40 and silas->money == 10}
    - wait 10s
    - set silas->commanded.hawk(candles)=true
    - wait 1m
    - expect: {that: silas->unsold(candles) == 1 and silas->stock(candles) == 1 and silas->money < 10}

- name: A glut of bread turns Silas from baker to chandler
  seed: 4
  steps:
    - wait 6h
    - expect: {that: silas->sold(bread) > $silas->sold(candles) and silas->made(bread) > $silas->made(candles)}
    - set world.bread_dole=true
    - wait 4h
    - expect: {that: silas->sold(candles) > 2 * $silas->sold(bread) and silas->made(candles) > 2 * $silas->made(bread)}
    # He has bread to spare, and has learned not to bother offering it.
    - expect: {that: silas->stock(bread) == 9 and silas->sold(candles) > 2 * $silas->unsold(bread)}
