title: Magic Board
# The limits are assumed: they are those of hdu1043.
time_limit: 5s
memory_limit: 32MiB
languages:
  java: {time_limit: 10s, memory_limit: 64MiB}
checker:
  replay:
    goal: "12345678"
    drawn: ["1234", "8765"]   # a board is read clockwise from the top left
    permute: {A: "87654321", B: "41236785", C: "17245368"}
    given: start_and_target
    queries: until_eof
    require: least
