import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { checkoutFile, scratch } from "./support.js";

const installed = (path) => readFileSync(join("node_modules/lanner", path));
const node = (cwd, ...words) => execFileSync(process.execPath, words, { cwd, stdio: "inherit" });

test("the package has the library's version, no dependency and no install script", () => {
  const manifest = JSON.parse(installed("package.json"));
  assert(checkoutFile("Cargo.toml").includes(`\nversion = "${manifest.version}"`));
  assert.deepEqual(
    Object.keys(manifest).filter((name) => /dependencies/i.test(name)),
    ["devDependencies"],
  );
  assert.deepEqual(
    Object.keys(manifest.scripts).filter((name) => /install|prepare/.test(name)),
    [],
  );
});

/** A script of dist/, and all that it imports. */
function withImports(name) {
  const imports = String(installed(`dist/${name}`)).matchAll(
    /(?:from|import)["'`]\.\/(\w+\.js)["'`]/g,
  );
  return new Set([name, ...[...imports].flatMap(([, other]) => [...withImports(other)])]);
}

for (const [entry, limit] of Object.entries({ "verify.js": 20_000, "index.js": 110_000 })) {
  test(`${entry} and what it imports are at most ${limit} bytes gzipped`, (t) => {
    const names = [...withImports(entry)];
    const total = names.reduce((sum, name) => sum + gzipSync(installed(`dist/${name}`)).length, 0);
    t.diagnostic(`${names.join(" and ")}: ${total} bytes`);
    assert(total <= limit && total > limit / 2, `${total} bytes`);
  });
}

test("outside Node, Algorand's scheme says what to import, and then works with older keys", async () => {
  const { SCHEMES, SigningKey } = await import("../node_modules/lanner/dist/index.js");
  const [scheme, older, data] = [SCHEMES.at(-1), SigningKey.generate(), new Uint8Array(3)];
  const token = older.presign();
  assert.throws(() => SigningKey.generate(scheme), {
    code: "unknown-scheme",
    message: /lanner\/algorand/,
  });
  await import("../node_modules/lanner/dist/algorand.js");
  for (const key of [older, SigningKey.generate(scheme)]) {
    assert(key.verifyingKey().verify(key.sign(data), data));
  }
  assert(older.verifyingKey().verify(token.sign(data), data));
});

test("the docs' examples run, and pass a strict type check", () => {
  const folder = scratch();
  const docs = readdirSync(join(process.env.LANNER_CHECKOUT, "docs")).map((name) => `docs/${name}`);
  const pages = ["README.md", ...docs].flatMap((page, index) => {
    const examples = [...checkoutFile(page).matchAll(/^ *```js\n(.*?)^ *```/gms)].map(
      ([, code]) => code,
    );
    if (examples.length === 0) return [];
    // A page's examples build on each other.
    for (const type of ["mjs", "mts"])
      writeFileSync(join(folder, `${index}.${type}`), examples.join("\n"));
    node(folder, `${index}.mjs`);
    return `${index}.mts`;
  });
  assert(pages.length > 0);
  writeFileSync(
    join(folder, "misuse.mts"),
    `import { SigningKey } from "lanner";
     using key = SigningKey.generate();
     // @ts-expect-error
     key.sign("text");
     // @ts-expect-error
     key.sign(new Uint8Array(), { form: "short" });
     // @ts-expect-error
     new SigningKey();`,
  );
  const options = [
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--skipDefaultLibCheck",
  ];
  node(folder, "../node_modules/typescript/bin/tsc", ...options, ...pages, "misuse.mts");
});
