- name: The keeper remembers a visitor
  steps:
    - raise greet who=keeper from=player
    - expect: {say: "Welcome, Traveller. Mind the cat.", facts: keeper->visits=1}
    - wait 5s
    - raise greet who=keeper from=player
    - wait 5s
    - expect: {rule: welcome_back}
    - expect: {who: player, say: I never left.}
