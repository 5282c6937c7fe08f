// Usage: npm run bench [-- --cpu-time]. Times dist/ beside two other packages, in Node and Chromium.
// On a busy machine, --cpu-time has Node count the processor's time instead of the clock's.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { SigningKey } from "../dist/index.js";
import { browse, executablePath } from "../scripts/browser.js";
import { measure } from "./measure.js";

const DEGREES = /** @type {const} */ ([512, 1024]);
const folder = fileURLToPath(new URL("..", import.meta.url));

function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** @type {(title: string, table: import("./measure.js").Table) => void} */
function print(title, table) {
  console.log(`\n| ${title}, ms | Lanner | noble | liboqs-js | Lead |\n|---|--:|--:|--:|--:|`);
  for (const [operation, { lanner, ...peers }] of Object.entries(table)) {
    const times = Object.values(peers);
    const cells = [lanner, ...times].map((time) => Number(time.toPrecision(3)));
    const lead = times.length > 0 ? `${(Math.min(...times) / lanner).toFixed(1)}x` : "| |";
    console.log(`| ${[operation, ...cells, lead].join(" | ")} |`);
  }
}

/** @type {(entry: string) => number[]} Milliseconds in new processes, in ascending order. */
function startTimes(entry) {
  const key = SigningKey.generate();
  const [raw, signature] = [key.verifyingKey().toBytes(), key.sign(new Uint8Array())];
  const script = `
    const [raw, signature] = [Uint8Array.of(${raw.join()}), Uint8Array.of(${signature.join()})];
    const start = performance.now();
    const { VerifyingKey } = await import("${entry}");
    const isValid = VerifyingKey.fromBytes(raw, "${key.scheme}").verify(signature, new Uint8Array());
    const end = performance.now();
    console.log(isValid ? end - start : NaN);`;
  const run = () =>
    execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: folder });
  return Array.from({ length: 21 }, () => Number(run())).sort((a, b) => a - b);
}

console.log(`${cpus()[0].model}\n`);
console.log("| Entry | Gzipped bytes | Import and first verification, ms: median | least |");
console.log("|---|--:|--:|--:|");
for (const [entry, files] of Object.entries({
  "lanner/verify": ["verify"],
  lanner: ["index", "core"],
})) {
  const packed = files.map((file) => gzipSync(readFileSync(`${folder}dist/${file}.js`)));
  const [{ length }, times] = [Buffer.concat(packed), startTimes(entry)];
  console.log(`| ${[entry, length, times[10].toFixed(1), times[0].toFixed(1)].join(" | ")} |`);
}

const clock = process.argv.includes("--cpu-time") ? cpuTime : undefined;
for (const degree of DEGREES) {
  print(`Node ${process.versions.node}, Falcon-${String(degree)}`, await measure(degree, clock));
}

if (!executablePath) throw new Error("the rest needs Chromium, on the PATH or in CHROMIUM");
const { browser, origin, close } = await browse(folder);
const page = await browser.newPage();
await page.goto(`${origin}/bench/index.html`);
for (const degree of DEGREES) {
  const table = /** @type {import("./measure.js").Table} */ (
    await page.evaluate(`import("./measure.js").then(({ measure }) => measure(${String(degree)}))`)
  );
  print(`Chromium ${browser.version()}, Falcon-${String(degree)}`, table);
}
await close();
