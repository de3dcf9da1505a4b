# The evening runs before play begins, at twelve seconds to the hour. Everyone goes by the clock's `strike`.
facts:
  # It counts on past midnight, so 13 is one in the morning. At 14 the night is over.
  world.hour: {type: number, default: 5}
  world.evening_seconds: {type: number, default: 100, note: how long a game has to let the world run before play}

events: [strike]

actions:
  wind_up: {who: clock, when: world.hour == 5, remember: world.hour = 6, duration: 0.1s, script: raise("strike")}
  tick_on: {who: clock, when: world.hour >= 6, remember: world.hour += 1, duration: 12s, script: raise("strike")}

goals:
  keep_time: {who: clock, when: world.hour < 14, perform: [wind_up, tick_on], again: 0s}
