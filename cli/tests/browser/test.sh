#!/usr/bin/env bash
# test.sh BINARY [NODE OPTIONS]: puts that whycert's pages through Chromium, Firefox and the other
# formats' readers. It needs npm, and installs with apt what else is missing.
set -euo pipefail
WHYCERT=$(realpath "${1:?name the whycert binary to test}")
cd "$(dirname "$0")/../../.."
WHYCERT_CORPUS=$(realpath -m "${WHYCERT_CORPUS:-../shared/corpus}")
cd cli/tests/browser

first_of() { command -v "$@" | head -n 1 || true; }
find_programs() {
  CHROMIUM=${CHROMIUM:-$(first_of google-chrome chromium)}
  FIREFOX=${FIREFOX:-$(first_of firefox-esr firefox)}
}

find_programs
missing=()
[ -n "$CHROMIUM" ] || missing+=(chromium)
[ -n "$FIREFOX" ] || missing+=(firefox-esr)
command -v dot >/dev/null || missing+=(graphviz)

npm ci --silent --no-audit --prefer-offline &
packages=$!
if [ ${#missing[@]} -gt 0 ]; then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" fonts-dejavu-core >/dev/null
  find_programs
fi
wait "$packages"

export WHYCERT WHYCERT_CORPUS CHROMIUM FIREFOX
node --test-reporter=spec "${@:2}" all.js
if [ ! -d "$WHYCERT_CORPUS" ]; then
  echo "${GITHUB_ACTIONS:+::warning::}*** NOT CHECKED: pages of real inputs. There is no corpus at $WHYCERT_CORPUS, so generated ones stood in ***"
fi
