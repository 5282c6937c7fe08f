# shellcheck shell=bash
# Building for other systems, from the repository's root. conda-forge has no standard library for
# musl or MinGW, so Cargo compiles that too.

. checks/tools.sh
build=$(realpath -m "${CARGO_TARGET_DIR:-target}")/dist

# Puts the pinned Rust on the path, with flags that keep this machine's paths out of its output.
# They replace the caller's, which might tie a package to this processor.
use_rust() {
  need_rust
  local flags=(
    "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
    "--remap-path-prefix=$rust=rust"
    "--remap-path-prefix=$PWD=lanner"
    "--remap-path-prefix=$build=build"
  )
  CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
  # RUSTC_BOOTSTRAP allows -Zbuild-std.
  export PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_ENCODED_RUSTFLAGS CARGO_TARGET_DIR=$build
  export CARGO_PROFILE_RELEASE_STRIP=symbols
}

# Usage: use_tools REQUIREMENT... Puts programs from PyPI on the path.
use_tools() {
  [ -x "$build/tools/bin/pip" ] || python3 -m venv "$build/tools"
  export PATH=$build/tools/bin:$PATH
  pip install --quiet --disable-pip-version-check "$@"
}

# Zig compiles and links for Linux and macOS. It could for Windows too, but would first spend two
# minutes on compiling MinGW.
use_zig() {
  use_tools cargo-zigbuild==0.24.1 ziglang==0.17.1
}

use_mingw() {
  need gcc-mingw-w64-x86-64-win32
  # Every program starts and ends with these two objects, which -Zbuild-std leaves out.
  local name
  mkdir -p "$build/startup"
  for name in rsbegin rsend; do
    rustc --target x86_64-pc-windows-gnu --emit obj --cap-lints allow -o "$build/startup/$name.o" \
      "$rust/lib/rustlib/src/rust/library/rtstartup/$name.rs"
  done
  CARGO_ENCODED_RUSTFLAGS+=$'\x1f'-L$build/startup
}
