// Finds a Rust that can build for WebAssembly. Run alone, it prints that Rust's PATH, or what is missing.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const TARGET = "wasm32-unknown-unknown";
export const ADVICE = `Rust 1.94 or later with the target ${TARGET} (rustup target add ${TARGET})`;

const checks = fileURLToPath(new URL("../../checks", import.meta.url));

/** @type {(command: string, args: string[]) => string | undefined} */
function outputOf(command, args) {
  const { status, stdout } = spawnSync(command, args, {
    cwd: checks,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return status === 0 ? stdout.trim().split("\n").at(-1) : undefined;
}

/**
 * The PATH on which Cargo has the target: the present one, or else with the toolchain that the
 * checks use. With `install`, that toolchain is set up if micromamba is there to do it.
 *
 * @type {(install: boolean) => string | undefined}
 */
export function findRust(install) {
  const path = process.env.PATH ?? "";
  const libraries = outputOf("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (libraries && existsSync(libraries)) return path;

  const toolchain = outputOf("bash", ["-c", '. ./tools.sh && echo "$rust"']);
  if (!toolchain) return undefined;
  const isComplete = () => existsSync(join(toolchain, "complete"));
  if (install && !isComplete() && outputOf("micromamba", ["--version"])) {
    console.error(`The default Rust lacks ${TARGET}. Installing conda-forge's in ${toolchain}.`);
    outputOf("bash", ["-ec", ". ./tools.sh; need_rust"]);
  }
  return isComplete() ? join(toolchain, "bin") + delimiter + path : undefined;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const path = findRust(false);
  console.log(path ?? ADVICE);
  process.exitCode = path ? 0 : 1;
}
