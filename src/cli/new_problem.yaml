# Every key is optional. Paths start at this folder.
title: {title}
time_limit: 2s            # CPU time
memory_limit: 256MiB      # peak memory
# files: sum              # the solution reads sum.in and writes sum.out
# site: poj               # build and judge as that site does: poj, hdu or none

# `lines` ignores CRLF, spaces at the end of a line and blank lines at the end.
# Others: tokens, exact, {float: 1e-6}, {testlib: checker.cpp}, {kattis: checker.py},
# and {replay: ...} for puzzles; `judge init` writes out seven examples of that.
checker: lines
# interactor: {testlib: interactor.cpp}   # remove `checker` if this decides alone

# To make and check inputs, copy the statement's constraints:
# input: n=1..2e5; a[n]=-1e9..1e9
# reference: solutions/brute.py   # gives the right answers

# For inputs that such a line cannot describe:
# generator: gen.py               # gets a seed as its first argument; prints an input
# validator: validate.py          # reads an input; exit status 0 or 42 means valid

# Subtasks:
# groups:
#   - {name: small, cases: "small/*", points: 30}
#   - {name: large, cases: "large/*", points: 70, needs: [small]}

# A solution that is not named here must be AC.
# expect:
#   solutions/brute.py: TLE

# What the real judge does for one language:
# languages:
#   cpp: {standard: gnu++14}
#   java: {time_limit: 10s, memory_limit: 64MiB}
