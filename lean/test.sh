#!/usr/bin/env bash
# Builds the proof and checks its axioms. Then gives both checkers the golden certificates and some forgeries.
# Needs `lake`, and the folder of the built `whycert` and `campaign`. With --record, it rewrites golden.txt.
set -euo pipefail
programs=$(realpath "${1:?usage: lean/test.sh FOLDER [--record]}")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

lake build --quiet
lake env lean Axioms.lean
# The axioms would not show these, each of which lets compiled code differ from what is proved.
if grep -rnwE 'unsafe|partial def|implemented_by|extern|csimp|computed_field|skipKernelTC' Main.lean Whycert; then
  echo "the function that runs may not be the one that is proved" >&2
  exit 1
fi
if [ "$(wc -l <Whycert/Statement.lean)" -gt 600 ] || grep -q '^import' Whycert/Statement.lean; then
  echo "Statement.lean must stand alone, in at most 600 lines" >&2
  exit 1
fi

lean=$PWD/.lake/build/bin/whycert-lean
for certificate in ../certs/golden/*/*.cert; do
  theory=${certificate%.*.cert}
  name=${certificate#../certs/golden/}
  case $theory in
    */v1/shop.dl) options=(--overflow wrap) ;;
    */large.dl) options=(--word-size 64) ;;
    *) options=() ;;
  esac
  "$programs/whycert" check "$theory" "$certificate" --ignore-unsupported "${options[@]}" >/dev/null || [ $? = 3 ]
  "$programs/whycert" export "$theory" "$certificate" -o "$work/export" "${options[@]}" >/dev/null
  status=0
  "$lean" "$work/export" >"$work/lines" || status=$?
  echo "$name: status $status"
  sed 's/^/  /' "$work/lines"
done >"$work/golden.txt"
if [ "${2:-}" = --record ]; then cp "$work/golden.txt" golden.txt; fi
diff -u golden.txt "$work/golden.txt"

"$programs/campaign" forge 3500 --lean "$lean"
