#!/usr/bin/env bash
# test.sh BINARY [NODE OPTIONS]: puts that whycert's pages through Chromium, Firefox and the other
# formats' readers.
set -euo pipefail
WHYCERT=$(realpath "${1:?name the whycert binary to test}")
cd "$(dirname "$0")/../../.."
WHYCERT_CORPUS=$(realpath -m "${WHYCERT_CORPUS:-../shared/corpus}")
cd cli/tests/browser
./install.sh

first_of() { command -v "$@" | sed -n 1p; }
CHROMIUM=${CHROMIUM:-$(first_of google-chrome chromium)}
FIREFOX=${FIREFOX:-$(first_of firefox-esr firefox)}

export WHYCERT WHYCERT_CORPUS CHROMIUM FIREFOX
node --test-reporter=spec "${@:2}" all.js
if [ ! -d "$WHYCERT_CORPUS" ]; then
  echo "${GITHUB_ACTIONS:+::warning::}*** NOT CHECKED: pages of real inputs. There is no corpus at $WHYCERT_CORPUS, so generated ones stood in ***"
fi
