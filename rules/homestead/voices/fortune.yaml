# Fortune narrates, like an almanac.
rules:
  - who: fortune
    rules:
      - id: fortune.flood
        on: flood
        say:
          - "The river tries a new route, by way of {to}'s field."
          - "Rain in the hills. By and by, the hills are in {to}'s field."
      - {id: fortune.colic, on: colic, say: "{to}'s horse finds the yew hedge."}
      - {id: fortune.gale, on: gale, say: "A wind from the west. {to}'s pear tree goes east."}
      - id: fortune.old_age
        on: old_age
        say: "{to}'s old dog turns round three times, lies down, and leaves it at that."
      - {id: fortune.swarm, on: swarm, say: "{to}'s bees hold a meeting, and leave."}
      - id: fortune.elopement
        on: elopement
        say:
          - "The coach leaves on time for once, with {to}'s sweetheart on it."
          - "{to}'s sweetheart meets a man who tunes pianos."
      - {id: fortune.stray, on: stray, say: "Something small and wet sits down on {to}'s step."}
      - {id: fortune.wild_bees, on: wild_bees, say: "A passing swarm views {to}'s hive, and takes it."}
      - id: fortune.fine_day
        on: fine_day
        say:
          - Fine and dry. Nobody trusts it.
          - A cloud looks the valley over and moves on.
          - Nothing happens to anyone. It will be made up later.
