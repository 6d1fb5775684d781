#!/usr/bin/env bash
# Builds the wheel, tests it in a clean environment outside the checkout, and lints all Python.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m venv --without-pip "$work/tools"
python3 -m venv --without-pip "$work/clean"
install() { python3 -m pip --python "$work/$1/bin/python" install -q --no-compile "${@:2}"; }
install tools 'maturin>=1.9.4,<2' mypy ruff
tools=$work/tools/bin

"$tools/maturin" build -q -m python/Cargo.toml --locked --profile dev --compatibility linux \
    --compression-method stored -o "$work"
install clean "$work"/whycert-*-abi3-*.whl pytest

cp -r python/tests examples "$work"
(cd "$work" && clean/bin/python -m pytest -q -W error tests)

config=$root/python/pyproject.toml
"$tools/ruff" check --no-cache --config "$config" .
"$tools/ruff" format --no-cache --config "$config" --check python examples
"$tools/mypy" --config-file "$config" --cache-dir target/mypy \
    --python-executable "$work/clean/bin/python" python examples/grading/*.py
