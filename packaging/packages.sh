# shellcheck shell=bash disable=SC2154
# How each package of scripts/dist is made. Each function writes to $folder.

version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
# The command that runs here, which writes the manual page and the completions, and signs.
native=$build/x86_64-unknown-linux-musl/release/lanner
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}
export SOURCE_DATE_EPOCH

# Usage: target_of SYSTEM LIBC. Rust's name for a system, with that C library if it is Linux.
target_of() {
  case $1 in
    linux-*) echo "${1#linux-}-unknown-linux-$2" ;;
    macos-arm64) echo aarch64-apple-darwin ;;
    windows-x86_64) echo x86_64-pc-windows-gnu ;;
  esac
}

build_command() (
  use_rust
  local options=(--quiet --locked --release -Zbuild-std --target "$(target_of "$1" musl)")
  options+=(--package lanner-cli --bin lanner)
  case $1 in
    # With the features of lanner-py, the wheel can reuse all that this compiles.
    windows-*) use_mingw; cargo build "${options[@]}" --package lanner-py ;;
    macos-*) use_zig; cargo-zigbuild rustc "${options[@]}" ;;
    # Zig supplies musl and its start files.
    linux-*) use_zig; cargo-zigbuild rustc "${options[@]}" -- -Clink-self-contained=no ;;
  esac
)

package_command() {
  build_command "$1"
  build_command linux-x86_64
  local name=lanner-$version-$1 program=lanner
  [[ $1 != windows-* ]] || program=lanner.exe
  local tree=$build/$name
  rm -rf "$tree"
  umask 022

  # The layout is that of a prefix, such as ~/.local or /usr/local.
  place() { install -D -m 644 /dev/stdin "$tree/share/$1"; }
  install -D "$build/$(target_of "$1" musl)/release/$program" "$tree/bin/$program"
  install -D -m 644 -t "$tree/share/doc/lanner" LICENSE-APACHE LICENSE-MIT
  "$native" man | place man/man1/lanner.1
  "$native" completions bash | place bash-completion/completions/lanner
  "$native" completions zsh | place zsh/site-functions/_lanner
  "$native" completions fish | place fish/vendor_completions.d/lanner.fish
  "$native" completions powershell | place powershell/lanner.ps1

  cd "$build" || exit
  find "$name" -exec touch --date "@$SOURCE_DATE_EPOCH" {} +
  case $1 in
    windows-*) python3 -m zipfile --create "$folder/$name.zip" "$name" ;;
    *) tar --create --gzip --sort name --owner 0 --group 0 --numeric-owner --file "$folder/$name.tar.gz" "$name" ;;
  esac
}

use_maturin() {
  use_rust
  use_tools maturin==1.17.3
}

package_wheel() {
  use_maturin
  local options=(--quiet --locked --release --target "$(target_of "$1" gnu)" --out "$folder")
  case $1 in
    linux-*) use_zig; options+=(--zig --compatibility manylinux2014 --auditwheel check) ;;
    macos-*) use_zig; options+=(--zig -Zbuild-std) ;;
    windows-*) use_mingw; options+=(-Zbuild-std) ;;
  esac
  maturin build "${options[@]}"
}

package_sdist() {
  use_maturin
  maturin sdist --out "$folder"
}

package_npm() {
  cd js && npm pack --loglevel=error --pack-destination "$folder"
}

# Cargo unpacks each crate and compiles it, for which one back end is enough.
package_crates() {
  LANNER_ONLY_BACKEND=portable cargo package --quiet --locked --allow-dirty --target-dir "$build" \
    --package lanner --package lanner-cli
  cp "$build"/package/lanner{,-cli}-"$version".crate "$folder"
}
