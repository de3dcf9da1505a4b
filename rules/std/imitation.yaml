# A way of choosing: do what those whom you like have been doing. It comes with any goal that has `choose: imitation`.
pack: imitation
use: plans

facts:
  # How much a stranger's example counts. A friend's counts for more, and an enemy's against.
  imitation.strangers: {type: number, default: 0.2}
  # Near 0 it always follows the lead. The higher it is, the more often it goes its own way.
  imitation.independence: {range: 0.01..100, default: 0.25}

  choose.imitation.score:
    type: number
    formula:
      script: |
        let score = 0.0;
        for other in cast() {
          if other == get("who") { continue; }
          let times = get(`history.count($option.action, "${other}")`);
          if times > 0 {
            let regard = get("imitation.strangers") + get(`attitude("${other}")`) / 10;
            score += regard * times / get(`history.count(anyone, "${other}")`);
          }
        }
        score
  # An option's chance falls away by how far it trails the best.
  choose.imitation.chance:
    type: number
    formula:
      script: exp((get("option.score") - get("options.best")) / get("imitation.independence"))
