title: Eight, the fewest moves
# The limits are assumed, and therefore generous.
time_limit: 2s
memory_limit: 256MiB
checker:
  replay:
    goal: "123804765"
    grid: 3x3
    blank: "0"
    slide: {u: up, d: down, l: left, r: right}
    require: shortest
    answer: "{length}"
