# Sourced, after toolchain.sh, by the scripts that test on another Debian: in a tree of its files, or in a guest.
# shellcheck shell=bash

# need PACKAGE:PROGRAM... fails unless each program is installed.
need() {
  local pair missing=()
  for pair in "$@"; do
    PATH=$PATH:/usr/sbin:/sbin command -v "${pair#*:}" >/dev/null || missing+=("${pair%:*}")
  done
  [ ${#missing[@]} -eq 0 ] || fail "install these packages, then try again: ${missing[*]}"
}

# make_testing_tree FOLDER PACKAGE... replaces a folder with a minimal Debian testing that has those packages.
# OMACREW_MMDEBSTRAP may hold further options for mmdebstrap, such as --aptopt for a proxy.
make_testing_tree() {
  local tree=$1 log=$1.log options
  shift
  # shellcheck disable=SC2154 # toolchain.sh sets it
  [ "$(id -u)" = 0 ] || fail "making $tree takes root. Run this once as root, with OMACREW_TOOLCHAIN=$toolchain"
  need mmdebstrap:mmdebstrap
  read -ra options <<<"${OMACREW_MMDEBSTRAP:-}"
  step "Making a tree of Debian testing (a few minutes; the log is $log)"
  rm -rf --one-file-system "$tree"
  # In namespaces of its own, mmdebstrap can leave no mount or process behind, however this script ends.
  setpriv --pdeathsig KILL unshare --mount --pid --fork --kill-child --mount-proc \
    mmdebstrap --variant=minbase --include="$*" "${options[@]}" testing "$tree" >"$log" 2>&1 ||
    fail "mmdebstrap failed:$(echo && tail -n 8 "$log")"
}

# emulate LIMIT ARGUMENT... runs a guest with no network until it powers off, and prints its console. Emulating the
# processor is slow, but needs neither privileges nor /dev/kvm.
emulate() {
  local limit=$1
  shift
  timeout --foreground "$limit" qemu-system-x86_64 -accel tcg -nodefaults -nic none -display none -serial stdio \
    -no-reboot "$@" </dev/null
}

# judge_guest LOG fails unless the tests of a guest have all run and passed.
judge_guest() {
  grep -q '^guest status: 0' "$1" || fail "the tests failed in the guest"
  grep -q -e '--- PASS' "$1" || fail "no test ran in the guest"
  ! grep -q -e '--- SKIP' "$1" || fail "a test was skipped in the guest"
}
