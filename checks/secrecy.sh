# shellcheck shell=bash
# Evidence that secrets steer no branch or address, stay in no memory, and that parsers hold.

# Usage: expect_clean_and_sharp REPORT COMMAND...
# The command passes as it is, and with each planted leak it fails and prints REPORT.
expect_clean_and_sharp() {
  local rounds=1 log
  if $long; then rounds=20; fi
  "${@:2}" $rounds
  for leak in branch index; do
    if log=$("${@:2}" 0 $leak 2>&1) || [[ $log != *"$1"* ]]; then
      fail "the planted $leak was missed: $log"
    fi
  done
}

check_valgrind() {
  need valgrind
  native build --release --no-default-features --features std,taint --bin taint
  for backend in avx2 portable emulated; do
    LANNER_BACKEND=$backend expect_clean_and_sharp "uninitialised value" \
      valgrind --quiet --error-exitcode=1 --default-suppressions=no "$x86/taint" $backend
  done
}

# Valgrind cannot run AVX-512.
check_msan() {
  has_avx512 || return 0
  local host=x86_64-unknown-linux-gnu
  # By default, merely passing a marked value to a function is reported.
  RUSTFLAGS="-Zsanitizer=memory -Cllvm-args=-msan-eager-checks=0" \
    cross build $host --profile bare-std -Zbuild-std=std,panic_abort --no-default-features \
    --features taint --bin taint
  expect_clean_and_sharp use-of-uninitialized-value "$out/$host/bare-std/taint" avx512
}

check_residue() {
  build_x86
  "$x86/residue"
}

check_fuzz() {
  if $long; then ../fuzz/run 600; else ../fuzz/run 5; fi
}

# It needs an otherwise idle machine.
check_timing() {
  local calls=5000
  if $long; then calls=200000; fi
  native build --release --no-default-features --features timing --bin timing
  for backend in avx512 avx2 portable emulated; do
    if [ $backend != avx512 ] || has_avx512; then LANNER_BACKEND=$backend "$x86/timing" $calls; fi
  done
}
