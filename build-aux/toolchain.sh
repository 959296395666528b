# Sourced by the other scripts: where the toolchain lives and the variables that select it.
#
# The compiler, its flags and the prefix are all part of Go's build cache key, and a change to any of them
# compiles gotk4 again. They are set here and nowhere else.
# shellcheck shell=bash

# shellcheck disable=SC2034 # the scripts that source this use it
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Outside the checkout, so that a fresh clone reuses the toolchain and the build cache.
toolchain=${OMACREW_TOOLCHAIN:-${XDG_CACHE_HOME:-$HOME/.cache}/omacrew-toolchain}

# distribution prints arch, debian12 or other.
distribution() (
  # shellcheck source=/dev/null
  [ -r /etc/os-release ] && . /etc/os-release
  case " ${ID:-} ${ID_LIKE:-} ${VERSION_ID:-}" in
    *" arch "*) echo arch ;;
    " debian "*" 12") echo debian12 ;;
    *) echo other ;;
  esac
)

# use_toolchain exports the variables for whatever set-up has installed so far.
use_toolchain() {
  local dir flag gtk=$toolchain/gtk
  export OMACREW_TOOLCHAIN=$toolchain
  # The GTK prefix also holds its own dbus-daemon, python and more, which must not hide the system's.
  case ":$PATH:" in *":$gtk/bin:"*) ;; *) PATH=$PATH:$gtk/bin ;; esac
  for dir in go/bin node/bin bin lint/bin agents/node_modules/.bin acp/bin; do
    case ":$PATH:" in *":$toolchain/$dir:"*) ;; *) PATH=$toolchain/$dir:$PATH ;; esac
  done
  export PATH

  # The linter's findings name the checkout that they are from, and would be reported in another that shared them.
  GOLANGCI_LINT_CACHE=$toolchain/lint-cache/$(cksum <<<"$checkout" | cut -d ' ' -f 1)
  export GOLANGCI_LINT_CACHE

  export CC=clang
  if command -v clang-19 >/dev/null; then CC=clang-19; fi
  export CGO_ENABLED=1
  export CGO_CFLAGS="-O2 -g0 -w -fno-spell-checking"
  # Stamping the commit would fail the build in a checkout of another user's, where git refuses to run.
  for flag in -tags=sqlite_fts5 -buildvcs=false; do
    case " ${GOFLAGS:-} " in *" $flag "*) ;; *) export GOFLAGS="${GOFLAGS:+$GOFLAGS }$flag" ;; esac
  done
  # A GOROOT left by a version manager would give our Go the library of the older one that it replaces.
  if [ -x "$toolchain/go/bin/go" ]; then unset GOROOT; fi

  if [ -d "$gtk/conda-meta" ]; then
    export PKG_CONFIG=$gtk/bin/pkg-config
    export PKG_CONFIG_PATH=$gtk/lib/pkgconfig:$gtk/share/pkgconfig
    export CGO_LDFLAGS="-Wl,-rpath,$gtk/lib -Wl,-rpath-link,$gtk/lib"
    case ":${XDG_DATA_DIRS:-}:" in
      *":$gtk/share:"*) ;;
      *) export XDG_DATA_DIRS=$gtk/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share} ;;
    esac
  fi
}

# languages prints those that are shipped, one a line.
languages() { awk '{ sub(/#.*/, ""); for (i = 1; i <= NF; i++) print $i }' "$checkout/po/LINGUAS"; }

at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n 1)" = "$1" ]; }
go_is_recent() { at_least go1.26 "$(cd / && go env GOVERSION 2>/dev/null)"; }
node_is_recent() { at_least v22.19 "$(node --version 2>/dev/null)"; }

step() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}
