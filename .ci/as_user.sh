#!/usr/bin/env bash
# As an ordinary user with an empty home folder, outside the checkout: runs the tests of the
# limits, guards and builds, then installs judge from its crate and from git and tries it.
set -euo pipefail
cd "$(dirname "$0")/.."

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage"/{home,bin,work}

# The user may not be able to read this user's toolchain or registry, so it gets copies.
sysroot=$(rustc --print sysroot)
mkdir "$stage/rust"
cp -a "$sysroot/bin" "$sysroot/lib" "$stage/rust"
cargo vendor --locked --quiet "$stage/vendor" >/dev/null
mkdir "$stage/.cargo"
printf '[source.crates-io]\nreplace-with = "local"\n[source.local]\ndirectory = "vendor"\n' \
  >"$stage/.cargo/config.toml"
cargo package --locked --quiet --no-verify --allow-dirty
tar -xzf target/package/cantor-judge-*.crate -C "$stage" --one-top-level=crate --strip-components=1
git clone --quiet --bare . "$stage/repository.git"

built=$(cargo test --test judge --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))$/\1/p')
cp "$built" "$stage/bin/tests"
cp target/debug/judge "$stage/bin"
cp tests/solutions/magic.c "$stage/work/my.c"
printf '#include "my.c"\n' >"$stage/work/my.cpp"

become=()
if ((EUID == 0)); then
  chown -R nobody "$stage"
  become=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi
as_user() {
  "${become[@]}" env -i -C "$stage/work" CI=true HOME="$stage/home" CARGO_HOME="$stage/.cargo" \
    PATH="$stage/rust/bin:/usr/bin:/bin" "$@"
}

as_user JUDGE_UNDER_TEST="$stage/bin/judge" JUDGE_CACHE_DIR="$stage/cache" "$stage/bin/tests" \
  limits:: guards:: isolation:: languages:: cache:: parking::

if ((EUID == 0)); then
  # As in some containers: a user id with no name and no home folder.
  chmod a+rx "$stage"
  setpriv --reuid 54321 --regid 54321 --clear-groups env -i -C "$stage/work" PATH=/usr/bin:/bin \
    "$stage/bin/judge" run hdu1430 my.c
fi

install_and_try() {
  local root=$stage/$1
  shift
  as_user cargo install --quiet --locked --target-dir "$stage/target" --root "$root" "$@"
  rm -rf "$stage/home/.cache" "$stage/work/puzzles"
  as_user "$root/bin/judge"
  as_user "$root/bin/judge" run hdu1430 my.cpp
  as_user "$root/bin/judge" init puzzles
  as_user env -C puzzles "$root/bin/judge" run hdu1043
}
install_and_try from-crate --path "$stage/crate"
install_and_try from-git --git "file://$stage/repository.git"
