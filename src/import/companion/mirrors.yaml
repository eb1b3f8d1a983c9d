# How to know a bundled problem on a page whose address does not give its id, such as a contest's.
# The page must have the title's words, and a sample that starts like this one. The first entry that
# fits is taken.
- {id: poj1077, title: eight, input: 2 3 4 1 5 x 7 6 8, time_limit: 1000}
- {id: hdu1043, title: eight, input: 2 3 4 1 5 x 7 6 8}
- {id: hdu3567, title: eight ii, input: 2 12X453786 12345678X, output: "Case 1: 2"}
- {id: hdu1430, title: 魔板, input: 12345678 17245368, output: C AC}
- {id: luogu-p1379, title: 八数码, input: "283104765", output: "4"}
- {id: uva10181, title: 15-puzzle, input: 2 2 3 4 0 1 5 7 8}
- {id: usaco-msquare, title: magic squares, input: 2 6 8 4 5 7 3 1, output: 7 BCABCCB, also: luogu-p2730}
