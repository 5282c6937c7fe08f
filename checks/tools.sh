# shellcheck shell=bash
# Installing and calling the tools.

out=${CARGO_TARGET_DIR:-$PWD/../target}/checks
# conda-forge's Rust has the other targets' libraries, the library source and the sanitizers.
rust=${XDG_CACHE_HOME:-$HOME/.cache}/lanner/rust-1.94.0

fail() {
  echo "$*" >&2
  exit 1
}

need() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --no-install-recommends "$@" >/dev/null
  fi
}

# Usage: native COMMAND ARGUMENTS... The default toolchain's Cargo.
native() {
  cargo "$1" --quiet --target-dir "$out/native" "${@:2}"
}

need_rust() {
  [ -e "$rust/complete" ] || {
    rm -rf "$rust"
    micromamba create --quiet --yes --prefix "$rust" --channel conda-forge \
      {rust,rust-src,rust-std-aarch64-unknown-linux-gnu,rust-std-wasm32-unknown-unknown}=1.94.0
    touch "$rust/complete"
  }
}

# Usage: cross COMMAND TARGET ARGUMENTS...
cross() {
  need_rust
  # RUSTC_BOOTSTRAP allows -Zbuild-std and -Zsanitizer.
  PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 cargo "$1" --quiet --target-dir "$out" --target "${@:2}"
}

# All that the quick checks would install as they go, so that several can then run side by side.
check_tools() {
  need_rust &
  need gappa llvm-14 qemu-system-arm qemu-user sollya valgrind \
    make gcc-arm-none-eabi libnewlib-arm-none-eabi \
    gcc-{aarch64-linux-gnu,arm-linux-gnueabihf,s390x-linux-gnu} libc6-dev-{arm64,armhf,s390x}-cross
  command -v node >/dev/null || need nodejs
  wait $!
}
