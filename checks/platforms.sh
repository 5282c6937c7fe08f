# shellcheck shell=bash
# Each platform gives the frozen digest, on the back end that it should choose.

x86=$out/native/release
aarch64=aarch64-unknown-linux-gnu

build_x86() {
  native build --release --features residue
}

build_aarch64() {
  need qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
  cross build $aarch64 --release --features std "$@"
}

has_avx512() {
  grep -qw avx512_vbmi2 /proc/cpuinfo || { echo "SKIPPED: this processor lacks AVX-512" && false; }
}

check_lint() {
  cargo fmt --all --check
  cargo fmt --manifest-path ../fuzz/Cargo.toml --check
  native clippy --all-features -- -D warnings
  native clippy --manifest-path ../fuzz/Cargo.toml -- -D warnings
  cross clippy $aarch64 --package lanner --package lanner-checks --features std -- -D warnings
  cross clippy wasm32-unknown-unknown --package lanner -- -D warnings
  cross clippy $thumb "${firmware[@]}" --features digest,kernels -- -D warnings
  cross clippy $thumb --manifest-path ../Cargo.toml --package lanner-c -Zbuild-std=core -- -D warnings
}

check_oldest_rust() {
  need_rust
  PATH=$rust/bin:$PATH cargo check --quiet --locked --workspace --manifest-path ../Cargo.toml \
    --target-dir "$out"
}

check_x86() {
  need qemu-user llvm-14
  build_x86
  if has_avx512; then "$x86/digest" avx512; fi
  for backend in avx2 portable emulated; do
    LANNER_BACKEND=$backend "$x86/digest" $backend
  done
  # Sandy Bridge has AVX but not AVX2.
  qemu-x86_64 -cpu SandyBridge "$x86/digest" portable 2>&1 | { ! grep -v warning; }
  if $long; then
    qemu-x86_64 -cpu Nehalem "$x86/digest" portable
    qemu-x86_64 -cpu Haswell "$x86/digest" avx2 2>&1 | { ! grep -v warning; }
    native run --release --features emulated --bin digest emulated
  fi
  ./scan "$x86/residue"
}

check_aarch64() {
  need llvm-14
  build_aarch64
  local digest=(cross run "$aarch64" --release --features std --bin digest)
  # With and without the SHA-3 instructions.
  QEMU_CPU=max "${digest[@]}" neon
  QEMU_CPU=cortex-a72 "${digest[@]}" neon
  if $long; then
    LANNER_BACKEND=portable "${digest[@]}" portable
    LANNER_BACKEND=emulated "${digest[@]}" emulated
  fi
  ./scan "$out/$aarch64/release/digest"
}

# Usage: digest_with_own_std TARGET BACKEND DEBIAN_PACKAGES...
digest_with_own_std() {
  need qemu-user "${@:3}"
  # Only Lanner needs optimising, and the standard library takes longer to build than Lanner does.
  cross run "$1" --profile bare-std -Zbuild-std=std,panic_abort --bin digest "$2"
}

check_armv7() {
  digest_with_own_std armv7-unknown-linux-gnueabihf portable \
    gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
}

check_s390x() {
  digest_with_own_std s390x-unknown-linux-gnu portable gcc-s390x-linux-gnu libc6-dev-s390x-cross
}

check_x87() {
  digest_with_own_std i586-unknown-linux-gnu emulated gcc-i686-linux-gnu libc6-dev-i386-cross
}

check_wasm() {
  need llvm-14
  command -v node >/dev/null || need nodejs
  cross run wasm32-unknown-unknown --release --bin digest
  ./scan "$out/wasm32-unknown-unknown/release/digest.wasm"
  if $long; then
    RUSTFLAGS=-Ctarget-feature=-simd128 cross run wasm32-unknown-unknown --release --bin digest
  fi
}

# An unoptimised build has far larger frames, but must fit the 2 MiB of a Rust thread.
check_unoptimised() {
  native run --features residue --bin residue $((2 << 20))
}

# Usage: executed CPU BACKEND OPERATION COUNT
executed() {
  LANNER_BACKEND=$2 qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu "$1" -singlestep -d exec,nochain \
    "$out/$aarch64/release/repeat" "${@:3}" 2>&1 | grep -c ^Trace
}

check_instructions() {
  build_aarch64 --no-default-features
  local setup variant
  for variant in "max portable" "cortex-a72 neon" "max neon"; do
    read -ra variant <<<"$variant"
    setup=$(executed "${variant[@]}" sign 0)
    echo -n "${variant[*]}:"
    for operation in generate load sign verify; do
      echo -n " $operation $((($(executed "${variant[@]}" $operation 2) - setup) / 2))"
    done
    echo
  done
}
