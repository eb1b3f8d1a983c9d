title: Eight, one board
time_limit: 1s
memory_limit: 64MiB
checker:
  replay:
    goal: 1 2 3 4 5 6 7 8 x
    grid: 3x3
    blank: x
    slide: {u: up, d: down, l: left, r: right}
    unsolvable: unsolvable
