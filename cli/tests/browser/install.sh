#!/usr/bin/env bash
# Installs what test.sh needs and this machine lacks: packages with npm, and programs with apt.
set -euo pipefail
cd "$(dirname "$0")"

missing=()
command -v "${CHROMIUM:-chromium}" google-chrome >/dev/null || missing+=(chromium)
command -v "${FIREFOX:-firefox-esr}" firefox >/dev/null || missing+=(firefox-esr)
command -v dot >/dev/null || missing+=(graphviz)

if [ ${#missing[@]} -gt 0 ]; then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" fonts-dejavu-core >/dev/null
fi

if ! cmp -s package-lock.json node_modules/installed.json; then
  npm ci --loglevel error --no-audit --no-fund --prefer-offline
  cp package-lock.json node_modules/installed.json
fi
