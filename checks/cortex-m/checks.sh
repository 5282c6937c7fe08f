# shellcheck shell=bash
# The Cortex-M4 under QEMU: its figures and their limits, its kernels, its digests and C firmware.

thumb=thumbv7em-none-eabihf
firmware=(--profile firmware --package lanner-cortex-m -Zbuild-std="core,alloc")
programs=$out/$thumb/firmware
operations=(generate sign sign-prepared token-sign verify)

# Usage: board PROGRAM INPUT QEMU_ARGUMENTS... Its messages go to $programs/messages.
board() {
  qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none -nic none \
    -semihosting-config enable=on,target=native -kernel "$programs/$1" \
    -device "loader,file=$2,addr=0x200000,force-raw=on" "${@:3}" 2>"$programs/messages" ||
    fail "$1 failed: $(cat "$programs/messages")"
}

# Usage: added PROGRAM SECTIONS. Its bytes in those sections, beyond an empty program's.
added() {
  llvm-size-14 -A "$programs/$1" "$programs/empty" |
    awk -v sections="^[.]($2)$" '/:$/ { sign = sign ? -1 : 1 } $1 ~ sections { sum += sign * $2 } END { print sum }'
}

# Usage: figures SUFFIX FEATURES. Prints a line for each operation, and holds it to its limits.
figures() {
  cross build $thumb "${firmware[@]}" --features "$2" --bin empty "${operations[@]/#/--bin=}"
  local input=$programs/records name instructions stack unscrubbed found limits i
  echo >"$input"
  for name in "${operations[@]}"; do
    board "$name" "$input" -icount shift=0 >"$input.next"
    if [ -s "$input.next" ]; then mv "$input.next" "$input"; fi
    while read -r instructions stack unscrubbed; do
      [ "$name" = verify ] || [ "$unscrubbed" -le 64 ] ||
        fail "$name$1 goes $unscrubbed bytes below the stack that it scrubs"
    done < <(grep '^[0-9]' "$programs/messages")
    read -r instructions stack _ < <(grep '^[0-9]' "$programs/messages")
    found=("$instructions" $((stack + $(added "$name" 'data|bss'))) "$(added "$name" 'text|rodata')")
    echo "$name$1 instructions=${found[0]} ram=${found[1]} code=${found[2]}"
    read -ra limits < <(grep "^$name$1 " cortex-m/limits)
    for i in 0 1 2; do
      [ "${found[i]}" -le "${limits[i + 1]}" ] || fail "that is over its limits: ${limits[*]}"
    done
    ./scan "$programs/$name" >"$programs/messages" || fail "$(cat "$programs/messages")"
  done
}

# Usage: trace JOB X Y. A digest of the addresses of all that the kernels execute for two words.
trace() {
  # shellcheck disable=SC2059
  printf "$1$(echo "$2$3" | sed 's/../\\x&/g')" >"$programs/secret"
  board kernels "$programs/secret" -d exec,nochain -D /dev/stdout | cut -d / -f 2 | sha256sum
}

kernels() {
  echo -n c >"$programs/secret"
  board kernels "$programs/secret"
  # Zeros, equals, opposites, neighbours, each kind of gap, an infinity and a NaN, and two at random.
  local x y first secrets=(
    "0000000000000000 0000000000000000" "3ff0000000000000 8000000000000000"
    "3ff8000000000001 3ff8000000000001" "3ff8000000000001 bff8000000000001"
    "3ff0000000000000 bfefffffffffffff" "3ddfffffffffffff 3fffffffffffffff"
    "c7e0000000000003 3fe5555555555555" "7ff0000000000000 ffffffffffffffff"
    "40c3d1a75e0b92f4 bf9e60c87b31d5a2" "b2f1946ad03c7e58 4d07be2519fa63c1"
  )
  first=$(trace r 0000000000000000 0000000000000000)
  for secret in "${secrets[@]}"; do
    read -r x y <<<"$secret"
    [ "$(trace r "$x" "$y")" = "$first" ] || fail "the kernels take another path for $secret"
  done
  [ "$(trace l "$x" "$y")" != "$(trace l "$y" "$y")" ] || fail "the traces miss a planted leak"
  echo "kernels: they match their definitions, and take one path for ${#secrets[@]} secrets"
}

check_cortex_m() {
  need qemu-system-arm llvm-14
  figures "" ""
  figures -1024 degree-1024
  cross build $thumb "${firmware[@]}" --features digest,kernels --bin digest --bin kernels
  kernels
  board digest "$programs/secret"
  cat "$programs/messages"
  ./scan "$programs/digest"
}

# The example in C, and a program that calls the rest of lanner_embedded.h.
check_firmware() {
  need qemu-system-arm gcc-arm-none-eabi libnewlib-arm-none-eabi make
  need_rust
  local example=../crates/lanner-c/examples/firmware target=${LANNER_TARGET_DIR:-$PWD/../target}
  cargo build --quiet --release --manifest-path ../Cargo.toml --package lanner-cli --target-dir "$target"
  PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 make --silent -C $example check BUILD="$out/example" \
    LANNER="$target/release/lanner" CARGO_TARGET_DIR="$out" CARGO_FLAGS="--quiet -Zbuild-std=core"
  # It pays only for verifying Falcon-512: that, its key and its runtime.
  [ "$(arm-none-eabi-size "$out/example/bootloader.elf" | awk 'END { print $1 }')" -le 12288 ] ||
    fail "the bootloader is over 12 KiB"
  arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard -Os -Wall -Wextra -Werror -I$example \
    -I../crates/lanner-c/include cortex-m/signer.c $example/board.c "$programs/liblanner_c.a" \
    -T $example/board.ld -nostartfiles --specs=nano.specs -Wl,--gc-sections,-z,noexecstack \
    -o "$programs/signer"
  board signer $example/board.h
}
