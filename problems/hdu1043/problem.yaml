title: Eight, many boards
time_limit: 5s
memory_limit: 32MiB
languages:
  java: {time_limit: 10s, memory_limit: 64MiB}
checker:
  replay:
    goal: 1 2 3 4 5 6 7 8 x
    grid: 3x3
    blank: x
    slide: {u: up, d: down, l: left, r: right}
    queries: until_eof
    unsolvable: unsolvable
# POJ's strategies, on the same cases as HDU's.
solutions:
  - ../poj1077/solutions/forward_bfs.rs
  - ../poj1077/solutions/ida_star.rs
