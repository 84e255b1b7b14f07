#!/bin/sh
# Installs or upgrades aip and aip-spec, then gives the two Agent Skills to the agents on this machine.
#
#   install.sh [SOURCE]
#
# SOURCE is a checkout, a tarball from `npm pack`, or a git URL with an optional #branch, #tag or #commit.
# By default it is the checkout that holds this file or, in an installed package, the source that it came from.
set -eu

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "aip: $*"
  exit 1
}

need() { command -v "$1" >/dev/null || fail "$1 is not on PATH. $2"; }

absolute() { node -e 'console.log(path.resolve(process.argv[1]))' -- "$1"; }

is_checkout() { [ -f "$1/install.sh" ] && [ -f "$1/package-lock.json" ] && [ -f "$1/lib/cli/aip.ts" ]; }

default_source() {
  if [ -f "$here/.source" ] && [ -f "$here/dist/lib/aip.js" ]; then
    cat "$here/.source"
  elif is_checkout "$here"; then
    printf '%s\n' "$here"
  else
    fail "Name what to install from: a checkout, a tarball or a git URL."
  fi
}

# An installed package is upgraded where it is. A first install goes where npm puts commands, unless that needs root.
choose_prefix() {
  case $here in
    */lib/node_modules/aip) prefix=${here%/lib/node_modules/aip} ;;
    *)
      prefix=$(npm prefix --global)
      if [ -d "$prefix" ] && [ ! -w "$prefix" ]; then prefix=$HOME/.local; fi
      ;;
  esac
}

pack() {
  is_checkout "$1" || fail "$source is not a checkout of AIP."
  (cd "$1" && npm pack --loglevel=error --pack-destination "$work" >/dev/null) || fail "$source could not be built."
  tarball=$(echo "$work"/*.tgz)
}

clone() {
  need git "It is needed to install from a git URL."
  url=${source#git+}
  git clone --quiet -- "${url%%#*}" "$work/clone" || fail "The source could not be cloned."
  case $url in
    *'#'*) git -C "$work/clone" checkout --quiet "${url#*#}" -- || fail "The source has no ${url#*#}." ;;
  esac
  pack "$work/clone"
}

# npm is only ever given a file. It would look a bare word up in its registry, where the name is not ours.
make_tarball() {
  if [ -e "$source" ]; then source=$(absolute "$source"); fi
  if [ -d "$source" ]; then
    pack "$source"
  elif [ -f "$source" ]; then
    tarball=$work/aip.tgz
    cp "$source" "$tarball"
  else
    case $source in
      *://*.tgz | *://*.tar.gz) fail "Download the tarball, and name the file." ;;
      *://* | *@*:*) clone ;;
      *) fail "$source is not a folder, a file or a git URL." ;;
    esac
  fi
  tar -tzf "$tarball" package/dist/lib/aip.js >/dev/null 2>&1 || fail "$source is not a tarball of AIP from npm pack."
}

main() {
  case ${1-} in
    -*) fail "Usage: install.sh [SOURCE], where SOURCE is a checkout, a tarball or a git URL." ;;
  esac
  need node "AIP needs Node 26 or later."
  need npm "It comes with Node."
  node -e 'process.exit(parseInt(process.versions.node) >= 26 ? 0 : 1)' ||
    fail "AIP needs Node 26 or later, and this is $(node --version)."

  here=$(absolute "$(dirname -- "$0")")
  source=${1:-$(default_source)}
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 130' INT TERM
  choose_prefix
  make_tarball

  say "Installing into $prefix."
  npm install --global --prefix "$prefix" --loglevel=error --no-audit --no-fund "$tarball" >&2 ||
    fail "npm could not install it."
  # A git URL may hold a password.
  (umask 077 && printf '%s\n' "$source" >"$prefix/lib/node_modules/aip/.source")

  aip=$prefix/bin/aip
  version=$("$aip" --version)
  "$aip" skill install || say "Run \`aip skill install\` later for the Agent Skills."
  printf '%s\n' "Installed $version as $aip"
  [ "$(command -v aip)" = "$aip" ] || say "Put $prefix/bin first on your PATH, so that \`aip\` is this one."
}

# On one line, so that the shell has read the whole file before an upgrade replaces it.
main "$@"; exit
