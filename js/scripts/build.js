// Builds dist/: the entries and their types, over three WebAssembly modules.
// It writes nothing to standard output, which belongs to `npm pack`.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { ADVICE, TARGET, findRust } from "./rust.js";

/** Adding this makes the commonest bytes of a module, from 0xfb up to 0x56, printable ASCII. */
const SHIFT = 40;

/**
 * What the small and the full module both have, which src/modules.ts reaches through one object. A
 * namespace import would do, but the bundler puts its helper in one more file to load.
 */
const COMMON = "PrivateKey PublicKey Token convert detect fromNist schemeCount toNist".split(" ");

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const targetFolder = resolve(process.env.CARGO_TARGET_DIR ?? "../target", "js");

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @type {(command: string, args: string[], env?: NodeJS.ProcessEnv) => void} */
function run(command, args, env = {}) {
  const { status, error } = spawnSync(command, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", process.stderr, "inherit"],
  });
  if (status !== 0) fail(`${command} failed${error ? `: ${error.message}` : ""}`);
}

/**
 * The inverse of src/unpack.ts. Where a byte's character would need an escape, it takes the one 256
 * above, so that no bundler writes it longer.
 *
 * @type {(bytes: Uint8Array) => string}
 */
function pack(bytes) {
  const alphabet = Array.from({ length: 256 }, (_, byte) => {
    const code = (byte + SHIFT) % 256;
    const needsEscape = /[\p{C}\s"`$\\<]/u.test(String.fromCharCode(code));
    return String.fromCharCode(needsEscape ? code + 256 : code);
  });
  return Array.from(bytes, (byte) => alphabet[byte]).join("");
}

/**
 * The script that gives Node a module's bytes soonest. It decodes a small module sooner than it
 * gets ready to read a file, and reads a large one sooner than it parses a long string.
 *
 * @type {(feature: string, bytes: Buffer) => string}
 */
function bytesForNode(feature, bytes) {
  if (feature === "verify") {
    return `export default Buffer.from("${bytes.toString("base64")}", "base64");`;
  }
  writeFileSync(`dist/node/${feature}.wasm`, bytes);
  // Importing "fs" would load all that its getters lead to.
  return `import { createRequire } from "node:module";
    const file = new URL("${feature}.wasm", import.meta.url);
    export default createRequire(import.meta.url)("fs").readFileSync(file);`;
}

/**
 * Builds build/FEATURE/module.js, which starts the module and exports wasm-bindgen's bindings.
 *
 * @type {(feature: string, path: string) => void}
 */
function buildModule(feature, path) {
  const options = ["--quiet", "--locked", "--target-dir", targetFolder];
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  // The last two keep this machine's paths out of the package.
  const flags = [
    "-Ctarget-feature=+simd128",
    `--remap-path-prefix=${cargoHome}=cargo`,
    `--remap-path-prefix=${resolve("..")}=lanner`,
  ];
  run(
    "cargo",
    ["build", ...options, "--release", "--target", TARGET, "-p", "lanner-js", "-F", feature],
    { PATH: path, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  );
  const [built, folder] = [
    join(targetFolder, TARGET, "release/lanner_js.wasm"),
    `build/${feature}`,
  ];
  run("cargo", ["run", ...options, "-p", "lanner-bindgen", "--", built, folder], { PATH: path });
  const bytes = readFileSync(`${folder}/lanner_js_bg.wasm`);
  const common = feature === "verify" ? [] : COMMON;
  writeFileSync(
    `${folder}/module.js`,
    `import bytes from "./bytes";
     import { initSync, ${common.join()} } from "./lanner_js.js";
     initSync({ module: bytes });
     export * from "./lanner_js.js";
     export const common = { ${common.join()} };`,
  );
  writeFileSync(
    `${folder}/bytes.web.js`,
    `import { unpack } from "../../src/unpack.ts";
     export default unpack("${pack(bytes)}", ${String(SHIFT)});`,
  );
  writeFileSync(`${folder}/bytes.node.js`, bytesForNode(feature, bytes));
  writeFileSync(
    `${folder}/module.d.ts`,
    `import * as all from "./lanner_js.js";
     export * from "./lanner_js.js";
     export const common: { ${common.map((name) => `${name}: typeof all.${name}`).join()} };`,
  );
}

/** @type {(file: string, pattern: RegExp) => string | undefined} */
const versionIn = (file, pattern) => pattern.exec(readFileSync(file, "utf8"))?.[1];

if (
  versionIn("package.json", /"version": "(.*)"/) !==
  versionIn("../Cargo.toml", /^version = "(.*)"/m)
) {
  fail("package.json has another version than Cargo.toml. Run scripts/copy-version.");
}
const path = findRust(true) ?? fail(`The package needs ${ADVICE}.`);
if (!existsSync("node_modules/rolldown")) {
  const npm = process.env.npm_execpath ?? fail("Run `npm ci` first.");
  // The two negations undo options of `npm pack` that a script inherits.
  const options = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-dry-run", "--no-json"];
  run(process.execPath, [npm, "ci", "--loglevel=error", "--no-fund", ...options]);
}
const { build } = await import("rolldown");

/**
 * @type {(platform: string, input: string[] | Record<string, string>,
 *   output: import("rolldown").OutputOptions, alias?: Record<string, string>) => Promise<unknown>}
 */
const bundle = (platform, input, output, alias = {}) =>
  build({
    input,
    external: ["node:module"],
    tsconfig: false,
    resolve: { alias, extensions: [`.${platform}.js`], extensionAlias: { ".js": [".ts", ".js"] } },
    output: {
      dir: platform === "node" ? "dist/node" : "dist",
      minify: { mangle: { keepNames: { class: true, function: false } }, compress: true },
      ...output,
    },
  });

/** Writes the library's names of schemes and forms, which only the full module spells out. */
async function writeNames() {
  await bundle("web", ["build/full/module.js"], { dir: "build", entryFileNames: "probe.js" });
  /** @type {unknown} */
  const probe = await import(new URL("../build/probe.js", import.meta.url).href);
  const { schemeNames, formNames } = /** @type {Record<string, () => string[]>} */ (probe);
  const [schemes, forms] = [schemeNames(), formNames()].map((names) => JSON.stringify(names));
  writeFileSync("build/names.js", `export const schemes = ${schemes}, forms = ${forms};`);
  writeFileSync(
    "build/names.d.ts",
    "export const schemes: readonly string[], forms: typeof schemes;",
  );
}

for (const folder of ["build", "dist"]) rmSync(folder, { recursive: true, force: true });
mkdirSync("dist/node", { recursive: true });
for (const feature of ["verify", "sign", "full"]) buildModule(feature, path);
await writeNames();
for (const [platform, index] of Object.entries({ web: "src/index.ts", node: "src/node.ts" })) {
  const alias = { "./modules.js": resolve("src/modules-to-verify.ts") };
  await bundle(platform, ["src/verify.ts"], {}, alias);
  const entries = { index, keyfile: "src/keyfile.ts", algorand: "src/algorand.ts" };
  // A group takes with it all that its members import, unless an earlier group has that.
  const groups = [
    { name: "core", test: /src[\\/](signing-key|forms)\.ts$/ },
    { name: "full", test: /src[\\/](full|temporary)\.ts$/ },
  ];
  await bundle(platform, entries, { chunkFileNames: "[name].js", codeSplitting: { groups } });
}
run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "src"]);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${licence}`, licence);
copyFileSync("../docs/javascript.md", "README.md");
