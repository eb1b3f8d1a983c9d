title: Magic Squares
# The limits are assumed, and therefore generous.
time_limit: 2s
memory_limit: 256MiB
# USACO's own statement names these files, and Luogu's copy uses stdin and stdout.
files: {input: msquare.in, output: msquare.out, optional: true}
checker:
  replay:
    goal: 1 2 3 4 5 6 7 8
    drawn: [1 2 3 4, 8 7 6 5]   # a board is read clockwise from the top left
    permute: {A: 8 7 6 5 4 3 2 1, B: 4 1 2 3 6 7 8 5, C: 1 7 2 4 5 3 6 8}
    given: target
    require: least
    answer: "{length}\n{moves}"
    wrap: 60
