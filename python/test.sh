#!/usr/bin/env bash
# Builds the wheel, and tests it in a clean environment outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m venv --without-pip "$work/tools"
python3 -m venv --without-pip "$work/clean"
install() { python3 -m pip --python "$work/$1/bin/python" install -q --no-compile "${@:2}"; }
install tools 'maturin>=1.9.4,<2'

"$work/tools/bin/maturin" build -q -m python/Cargo.toml --locked --profile dev --compatibility linux \
    --compression-method stored -o "$work"
install clean "$work"/whycert-*-abi3-*.whl pytest numpy

cp -r python/tests docs examples "$work"
(cd "$work" && clean/bin/python -m pytest -q -W error tests)
