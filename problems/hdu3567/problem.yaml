title: Eight II
# The limits are assumed, and therefore generous.
time_limit: 5s
memory_limit: 256MiB
checker:
  replay:
    goal: 12345678X
    grid: 3x3
    blank: X
    slide: {u: up, d: down, l: left, r: right}
    given: start_and_target
    queries: counted
    max_queries: 200
    require: least
    answer: "Case {case}: {length}\n{moves}"
