use: occ

characters:
  mara: {name: Mara}
  otis: {name: Otis}
  hero: {name: Wren}

facts:
  health: {type: number, default: 100, set_by: game}
  world.alias: {type: text, default: stranger, set_by: game}
  can_see: {type: flag, args: other, set_by: function}
  world.nearest: {type: character, set_by: function}
  is_home: flag
  room: {type: text, limits_earshot: true, set_by: game}

actions:
  walk: {remember: is_home = true}

goals:
  go_home: {achieve: is_home}

feelings:
  - {id: shoved, on: shove, as: target, feel: {anger: 5}}

rules:
  - {id: calls, on: call, say: {id: anyone_there, text: Anyone there?, audio: call}, then: {ask: anyone, on: hear}}
  - {id: answers, on: hear, say: "Over here, by the old well. Mind the nettles, they're worse than last year."}
  - {id: counts, on: count, say: {text: "{crows, plural, one {A crow} other {Crows}}.", audio: count}}
  - {id: boasts, on: boast, when: fish > 0, steps: [I caught some., Big ones.]}
  - {id: aches, on: hurt, when: health < 40, say: Ow.}
  - {id: squeaks, on: greet, who: rat, say: Eek.}
  - {id: spots, on: noise, when: can_see($from), say: "Look, {world.nearest}!"}
  - {id: listens, on: noise, say: Who's there?}
  - {id: warns, on: warn, urgency: 5, say: Fire!, do: {point: {at: barn}}}
  - {id: styled, on: style, say: "[b]No, [i]never[/b] again[/i],[pause=1/] <color=red>{world.alias}</color>."}
  - {id: bleeds, on: cut, remember: health -= 30}
  - {id: poem, on: poem, say: One.<br>Two.}
  - {id: menu, on: order, choices: [A., B., C., D., E., F., G., H., I., J., K., L., M., N., O., P., Q.]}
  - id: toll
    on: talk
    steps:
      - {id: halt, text: "Halt, [b]{from}[/b]. Nobody crosses after dark.", tags: stern}
      - {id: toll_is, text: "The toll is [color=gold]two coins[/color], and I don't give change."}
      - timeout: 10s
        choices:
          - {id: pay, text: Here you are., steps: [On you go.], do: pay}
          - {id: bribe, text: Would a ruby do?, when: has_ruby, show: always}
          - {id: refuse, text: Not today., default: true, steps: [Then swim.]}

translations:
  es-MX: {halt: "Alto, {from}.", anyone_there: ¿Hay alguien?}
