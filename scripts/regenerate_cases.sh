#!/usr/bin/env bash
# Rewrites the bundled cases that come from `judge gen`. Their seeds are fixed, so nothing
# changes unless the generator has.
# Usage: scripts/regenerate_cases.sh [WORKSPACE]   (JUDGE names the binary)
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

while read -r problem name flags; do
  read -ra arguments <<<"$flags"
  input=$("${JUDGE:-judge}" gen "$problem" "${arguments[@]}")
  printf '%s\n' "$input" >"cases/$problem/$name.in"
done <<'CASES'
hdu1043       random-1000     --seed 1 --queries 1000
hdu1430       random-1000     --seed 2 --queries 1000
hdu1430       depth-22        --seed 3 --queries 4 --depth 22
hdu3567       random-200      --seed 4 --queries 200
hdu3567       depth-31        --seed 5 --queries 4 --depth 31
usaco-msquare depth-22        --seed 6 --depth 22
usaco-msquare random          --seed 7
luogu-p1379   depth-30        --seed 8 --depth 30
luogu-p1379   random          --seed 9
uva10181      random-20       --seed 10 --queries 20
uva10181      depth-45        --seed 11 --queries 2 --depth 45
CASES
