#!/bin/sh
# Usage: install-drivers.sh [webkit]
#
# Installs what web/test/browsers needs: Firefox and the WebDriver servers of Firefox and Chromium, or else WebKit's.
# With the former comes GNU parallel, for web/test/cli.
# It can do so only as root on Debian, with micromamba. Elsewhere, put those programs on the PATH yourself.
set -eu
has() { command -v "$1" >/dev/null; }

packages=
if [ "${1:-}" = webkit ]; then
  has WebKitWebDriver && has xvfb-run || packages='webkit2gtk-driver xvfb xauth'
else
  has chromedriver || packages=chromium-driver
  has firefox || has firefox-esr || packages="$packages firefox-esr"
  has parallel || packages="$packages parallel"
  # Debian has no geckodriver.
  if ! has geckodriver && [ ! -x .cache/geckodriver/bin/geckodriver ] && has micromamba; then
    micromamba create -y -q -p "$PWD/.cache/geckodriver" -c conda-forge geckodriver
  fi
fi
if [ -n "$packages" ] && [ "$(id -u)" = 0 ] && has apt-get; then
  apt-get update -qq
  # shellcheck disable=SC2086 # The list is meant to be split.
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages >/dev/null
fi
