# The settings and formulas of planning. It comes with any action, goal or role.
pack: plans

facts:
  # How much others' outcomes count, how much utility counts beside being true to oneself, and how much risk puts it off.
  care: {range: 0..1, default: 0}
  pragmatism: {range: 0..1, default: 0.5}
  risk_aversion: {type: number, default: 0}
  stranger_affinity: {range: -1..1, default: 1}
  # How far one action moves a profile.
  learning_rate: {range: 0..1, default: 0.25}

  # Work for one plan, and for each fiftieth of a second; steps in a plan; and plans that a search offers to choose from.
  planning.budget: {range: 1..1000000, default: 20000}
  planning.pace: {range: 1..1000000, default: 2000}
  planning.steps: {range: 1..64, default: 32}
  planning.options: {range: 1..16, default: 4}

  # Needs wait until no story is open. If not, the two are weighed by urgency.
  planning.needs_wait: {type: flag, default: true}

  # How many actions the world remembers, and questions about them: each takes an action, a doer, a target and an outcome.
  world.history.size: {range: 0..1000000, default: 256}
  history.count: {type: number, default: 0}
  history.turns: number
  history.age: number

  # The engine keeps these up to date.
  failures: {args: [action, first_argument], range: 0..1000000, half_life: 5m}
  seen: {type: number, args: [other, category]}
  scored: {type: number, args: action}
  predicted: {type: text, args: other}

  # For how many seconds a need, or a state to maintain, is left alone after it could not be met.
  planning.rest: {range: 1..1000000000, default: 30}

  # The next five formulas are about one of the character's goals. They can read its name as `pursuit`, and these.
  pursuit.kind: {one_of: [command, story, need]}
  pursuit.is_action: flag
  pursuit.is_suggested: flag
  pursuit.is_under_way: flag
  pursuit.lacks_role: flag
  pursuit.plans: number

  # Goals go ahead by precedence, and within that by urgency. A need that is being met keeps its place among needs, so
  # that nobody dithers between two.
  mind.precedence:
    type: number
    formula:
      - {if: pursuit.kind == command, is: 3}
      - {if: pursuit.kind == story and planning.needs_wait, is: 2}
      - {if: pursuit.kind == need and pursuit.is_under_way, is: 1}
      - 0
  # Whether it keeps the needs that come after it waiting, though they use nothing that it does.
  mind.bars_needs:
    type: flag
    formula: not pursuit.is_action and (pursuit.kind != story or planning.needs_wait)
  # Whether it is dropped, though it is still wanted.
  mind.drops: {type: flag, formula: pursuit.lacks_role and pursuit.kind != command}
  # Whether it fails, when it is about to need one more plan.
  mind.gives_up: {type: flag, formula: pursuit.plans >= 16}
  # Whether it is tried again when the world changes, if it has failed for want of a plan.
  mind.retries:
    type: flag
    formula: pursuit.kind == story and not pursuit.is_action and not pursuit.is_suggested

  mind.urgency:
    type: number
    args: [goal_weight, role_weight, shortfall]
    formula: ?goal_weight * ?role_weight * ?shortfall
  # How much another's outcome counts. Liking never makes that less than a stranger's, and dislike wears it away by degrees.
  mind.affinity:
    type: number
    args: other
    formula:
      - if: attitude(?other) > 0
        is: max($stranger_affinity, $attitude(?other) / 10)
      - if: attitude(?other) > -5
        is: $stranger_affinity + max(0, $stranger_affinity + 0.5) * $attitude(?other) / 5
      - min($stranger_affinity, $attitude(?other) / 10)

  # The three kinds of node in a tree.
  mind.leaf:
    type: number
    args: [own, others]
    formula: (1 - $care) * ?own + $care * ?others
  mind.gamble:
    type: number
    args: [mean, deviation]
    formula: ?mean - $risk_aversion * ?deviation
  mind.score:
    type: number
    args: [utility, misfit]
    formula: $pragmatism * ?utility + (1 - $pragmatism) * (1 - ?misfit)
  # What each step on the way adds to a leaf.
  mind.step:
    type: number
    args: [cost, foreseen, remembered]
    formula: $emotional * (?foreseen + ?remembered) - ?cost

  # How much a character wants something, from the sum of the influences. It has to be above 0.
  mind.volition:
    type: number
    args: sum
    formula: '?sum'

  # A way of choosing is told these of each option: its first step, whom that is done to, and what it costs; how far it
  # is from the character's traits; and the sum of the influences on it.
  option.action: text
  option.target: character
  option.cost: {type: number, default: 0}
  option.misfit: {range: 0..1}
  option.influence: number
  # For a group or a chance, it is also told how the options have scored.
  option.score: number
  option.group: {}
  options.count: number
  options.best: number
  options.mean: number
  options.deviation: number
  options.in_group: {type: number, args: group, default: 0}

  # Two ways of choosing. Neither has a `chance`, so the best score is taken.
  choose.influence.score: {type: number, formula: mind.volition($option.influence)}
  choose.influence.floor: {type: number, default: 0}
  choose.fit.score: {type: number, formula: 1 - $option.misfit}

  # How far a rating is from my trait, how well it fits my profile of another, and that profile after seeing it.
  mind.gap:
    type: number
    args: [trait, rating]
    formula: abs(?trait - ?rating)
  mind.fit:
    type: number
    args: [profile, rating]
    formula: 1 - abs(?profile - ?rating)
  mind.learn:
    type: number
    args: [profile, rating]
    formula: ?profile + $learning_rate * (?rating - ?profile)
  # What is made of someone who has no profile yet, where strangers have none either.
  mind.first_impression:
    type: number
    args: middle_of_scale
    formula: '?middle_of_scale'
  # The weight of another's move: by its fit with my profile of them, or where no move has a rating that the profile
  # tells of, by how often I have seen them do the like.
  mind.odds:
    type: number
    args: [is_rated, fit, seen]
    formula:
      - {if: mind.depth < 1, is: 1}
      - {if: '?is_rated', is: '?fit'}
      - '?seen'

  # How likely a step is to work. At 0 it is not tried.
  mind.reliability:
    type: number
    args: failures
    formula:
      - {if: '?failures < 2.5', is: 'pow(0.5, ?failures)'}
      - 0
  # How likely a goal seems, from the odds of its plan and the steps done and left.
  mind.likelihood:
    type: number
    args: [odds, done, left]
    formula: ?odds * (1 - 0.4 * ?left / (?done + ?left))
