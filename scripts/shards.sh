#!/usr/bin/env bash
# Splits a `judge run` or `judge verify` into shards, hands them to GNU Parallel, and merges them.
# Usage: scripts/shards.sh COUNT FOLDER JUDGE_ARGUMENTS...
#
# FOLDER keeps the results, and running the same command again does only the unfinished shards,
# or all of them if a source, a case or a setting has changed.
# PARALLEL holds GNU Parallel's own options, such as "-j1 -S host1,host2 --workdir puzzles".
# JUDGE names the binary.
set -euo pipefail
if (($# < 3)); then
  echo "usage: $0 COUNT FOLDER JUDGE_ARGUMENTS..." >&2
  exit 2
fi
count=$1 folder=$2 judge=${JUDGE:-judge}
shift 2
mkdir -p "$folder"
# Braces are escaped, so that Parallel leaves a {} in a file's name alone.
command=$(printf '%q ' "$judge" "$@")

# Finished shards are skipped, but only while nothing that decides their results has changed.
job="$count $("$judge" "$@" --fingerprint)"
if [[ $job == *unknown || ! -e $folder/job || $(<"$folder/job") != "$job" ]]; then
  rm -f "$folder"/*.shard "$folder"/*.shard.{err,seq} "$folder/jobs.log"
fi
printf '%s' "$job" >"$folder/job"

# Exit status 1 is a verdict, so only the others are retried.
seq "$count" | parallel --will-cite --retries 3 --joblog "$folder/jobs.log" --resume-failed \
  --results "$folder/{}.shard" "$command --shard {}/$count --json - || test \$? -eq 1" \
  >/dev/null || true
shopt -s nullglob
finished=()
for result in "$folder"/*.shard; do
  if [[ -s $result ]]; then finished+=("$result"); else cat "$result.err" >&2; fi
done
if ((${#finished[@]} == 0)); then exit 2; fi
exec "$judge" report "${finished[@]}"
