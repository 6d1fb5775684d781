#!/usr/bin/env bash
# Installs the last commit in each way that users do, outside the checkout, and runs the main job.
# PROFILE=dev is quicker. CARGO_TARGET_DIR, if set, keeps the dependencies for the next run.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
profile=${PROFILE:-release}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$work/target} CARGO_INCREMENTAL=0
# Cargo takes a git checkout for unchanged, and would install what an earlier run built of our crates.
rm -rf "$CARGO_TARGET_DIR"/*/.fingerprint/whycert*
cd "$work"
git clone -q "$root" source

# Proves a goal with the `whycert` in a folder, and checks the certificate with the command after it.
main_job() (
  whycert=$1/whycert
  cd "$(mktemp -d -p "$work")"
  echo 'bird(tweety). flies(X) :- bird(X).' > birds.dl
  "$whycert" --version
  "$whycert" prove birds.dl 'flies(tweety)' --cert flies.cert -o proof.html
  grep -q tweety proof.html
  "${@:2}" birds.dl flies.cert --entails 'flies(tweety)'
  "$whycert" tasks generate -n 2 -o tasks.jsonl 2> /dev/null
  "$whycert" grade tasks.jsonl tasks.jsonl --answer-field answer --html report.html > /dev/null
  "$whycert" completions bash | bash -n
  "$whycert" man man1
)

echo '== From a git URL'
cargo install -q --locked --profile "$profile" --root git --git "file://$work/source" whycert whycert-check
main_job "$work/git/bin" "$work/git/bin/whycert-check"

echo '== From the archives of cargo package'
(cd source && cargo package -q --locked --no-verify --target-dir "$work/packed" \
  --workspace --exclude whycert-tests --exclude whycert-python)
# No registry has these crates, so they find each other by a patch.
echo '[patch.crates-io]' > patch.toml
for archive in packed/package/*.crate; do
  name=$(basename "${archive%-*}")
  mkdir -p "crates/$name"
  tar -xzmf "$archive" -C "crates/$name" --strip-components 1
  test -s "crates/$name/LICENSE" -a -s "crates/$name/README.md"
  echo "$name.path = '$work/crates/$name'" >> patch.toml
done
for name in whycert whycert-check; do
  cargo install -q --profile "$profile" --root packaged --config patch.toml --path "crates/$name"
done
main_job "$work/packaged/bin" "$work/packaged/bin/whycert-check"

echo '== From the wheel'
python3 -m venv --without-pip venv
python3 -m pip wheel -q ./source/python --config-settings "build-args=--locked --profile $profile" -w wheels
python3 -m pip --python venv/bin/python install -q --no-index wheels/whycert-*.whl
main_job "$work/venv/bin" "$work/venv/bin/whycert" check
venv/bin/python -c 'import whycert; assert whycert.Theory.parse("p. q :- p.").prove("q")'

echo 'All three installs work.'
