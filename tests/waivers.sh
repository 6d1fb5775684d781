#!/usr/bin/env bash
# Waives each requirement of the kernel in turn, in a copy under FOLDER, and lists those that no
# test of the kernel misses. cargo-mutants alters conditions, but never drops a whole statement.
set -euo pipefail
folder=$(realpath -m "${1:?usage: waivers.sh FOLDER}")
cd "$(dirname "$0")/.."

mkdir -p "$folder"
git ls-files | tar -cT - | tar -xm -C "$folder"
cd "$folder"
requirement='(require|require_ascending|ensure|one_sort)'
sed -i -E "s/^(pub\(\w+\) )?fn $requirement\b/#[track_caller] &/" kernel/src/{failure,*/*}.rs
waived='std::panic::Location::caller().to_string().starts_with(WAIVED.as_str())'
sed -i "s/if condition {/if condition || $waived {/" kernel/src/failure.rs
cat >>kernel/src/failure.rs <<'END'
static WAIVED: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| std::env::var("WAIVED").unwrap());
END

passes() {
  WAIVED=$1 cargo test -q -p whycert-kernel --test it -- --skip specification:: --skip limits:: \
    --skip hitting_sets_agree --skip a_large_join &>/dev/null
}
passes nothing
# A call that only passes on its caller's requirement is waived with that one.
sites=$(awk -v call="[ (|{]${requirement}[(]" '
  FNR == 1 || /^}/ { inner = 0 }
  /^#\[track_caller\]/ { inner = 1 }
  !inner && $0 ~ call { print FILENAME ":" FNR ":" }' kernel/src/*.rs kernel/src/*/*.rs)
for site in $sites; do
  if passes "$site"; then echo "MISSED $site"; fi
done
echo "$(wc -w <<<"$sites") requirements waived"
