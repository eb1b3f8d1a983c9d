# Every key is optional. Paths start at this folder.
title: {title}
time_limit: 2s            # CPU time
memory_limit: 256MiB      # peak resident memory
# output_limit: 256MiB

# `lines` ignores line ends, spaces at the end of a line and blank lines at the end.
# Others: tokens, exact, {float: 1e-6}, {testlib: checker.cpp}, {kattis: validator.py},
# and {replay: ...} for puzzles; `judge init` writes out seven examples of that.
checker: lines
# interactor: {testlib: interactor.cpp}   # in place of the checker; or {kattis: ...}

# For `judge stress`, `judge gen` and `judge add`:
# generator: gen.py               # gets a seed as its argument; prints an input
# validator: validate.py          # reads an input; exit 0 or 42 means valid
# reference: solutions/brute.py   # gives the answers

# A solution that is not named here must be AC.
# expect:
#   solutions/brute.py: TLE

# What the real judge does for one language:
# languages:
#   cpp: {standard: gnu++98}
#   java: {time_limit: 10s, memory_limit: 64MiB}
