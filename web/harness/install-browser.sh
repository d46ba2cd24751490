#!/bin/sh
# Installs a Chromium unless browser.ts will find one.
set -eu
[ -z "${UNBLEND_BROWSER:-}" ] || exit 0
for name in chromium chromium-browser google-chrome google-chrome-stable; do
  if command -v "$name" >/dev/null; then exit 0; fi
done
[ ! -d '/Applications/Google Chrome.app' ] || exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    chromium chromium-headless-shell fonts-dejavu-core >/dev/null
else
  npx playwright install chromium
fi
