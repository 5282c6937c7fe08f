import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, before, describe, test } from "node:test";

import { decodeSigningKey, decodeVerifyingKey, fingerprint } from "lanner/keyfile";
import { build } from "vite";

import { browse, executablePath } from "../scripts/browser.js";
import { scratch, text } from "./support.js";

const skip = !executablePath && !process.env.CI && "needs Chromium, on the PATH or in CHROMIUM";

describe("in Chromium", { skip }, () => {
  let site;
  before(async () => (site = await browse(process.cwd())));
  after(() => site.close());

  /** Opens a page, and notes its requests and errors. */
  async function open(path) {
    const page = await site.browser.newPage();
    page.setDefaultTimeout(120_000);
    const [requests, errors] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error));
    page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
    await page.goto(`${site.origin}/${path}`);
    return { page, requests, errors };
  }

  async function assertAppWorks(folder) {
    const { page, errors } = await open(`${folder}/index.html`);
    await page.waitForFunction(() => document.title);
    assert.deepEqual([await page.title(), errors], ["true false", []]);
  }

  test("a page and its worker need no bundler", async () => {
    const folder = scratch();
    cpSync("test/app", folder, { recursive: true });
    for (const script of ["main.js", "worker.js"].map((name) => join(folder, name))) {
      const byPath = (_, entry = "index") => `"/node_modules/lanner/dist/${entry}.js"`;
      writeFileSync(script, readFileSync(script, "utf8").replace(/"lanner(?:\/(\w+))?"/g, byPath));
    }
    await assertAppWorks(basename(folder));
  });

  test("a page and its worker need no setting of Vite's", async () => {
    await build({ root: "test/app", base: "./", logLevel: "error" });
    await assertAppWorks("test/app/dist");
  });

  describe("the example page", () => {
    const folder = scratch();
    const path = "node_modules/lanner/example/index.html";
    const status = (page, pattern) =>
      page.getByRole("status").filter({ hasText: pattern }).waitFor();

    async function press(page, name, pattern) {
      await page.getByRole("button", { name, exact: true }).click();
      if (pattern) await status(page, pattern);
    }

    async function save(page, what) {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        press(page, `Save ${what}`),
      ]);
      await download.saveAs(join(folder, what));
      return readFileSync(join(folder, what));
    }

    async function drop(page, files) {
      const dataTransfer = await page.evaluateHandle(
        (files) => {
          const transfer = new DataTransfer();
          for (const [name, bytes] of files)
            transfer.items.add(new File([Uint8Array.from(bytes)], name));
          return transfer;
        },
        Object.entries(files).map(([name, bytes]) => [name, [...bytes]]),
      );
      await page.dispatchEvent("#drop", "drop", { dataTransfer });
    }

    test("makes, saves and loads keys, signs and verifies, and sends nothing", async () => {
      const [name, data] = ["<img src=x onerror=alert(1)>.txt", text("release 1.4")];
      const { page, requests, errors } = await open(path);
      await page.selectOption("#scheme", "falcon-1024");
      await press(page, "Make a key", /ready to sign/);
      await press(page, "Save private key", /password/);
      await page.fill("#password", "pässword");
      const key = decodeSigningKey(await save(page, "private key"), "pässword");
      const publicKey = decodeVerifyingKey(await save(page, "public key"));
      assert.equal(await page.textContent("#fingerprint"), fingerprint(key.verifyingKey()));

      await drop(page, { [name]: data });
      await press(page, "Sign", /^Signed/);
      assert.equal(await page.textContent("#file-name"), name);
      assert.equal(await page.locator("img").count(), 0);
      const signature = await save(page, "signature");
      assert(publicKey.verify(signature, data));
      assert.deepEqual(
        requests.map((url) => url.replace(`${site.origin}/node_modules/lanner/`, "")).sort(),
        [
          "dist/core.js",
          "dist/full.js",
          "dist/index.js",
          "dist/keyfile.js",
          "example/index.html",
          "example/page.css",
          "example/page.js",
        ],
      );

      await page.reload();
      await page.setInputFiles("#public-file", join(folder, "signature"));
      await page.locator("#status.bad").waitFor();
      await page.setInputFiles("#public-file", join(folder, "public key"));
      await status(page, /ready to verify/);
      await drop(page, { file: data, "file.sig": signature });
      await press(page, "Verify", /^Valid/);
      assert(await page.isDisabled("#sign"));
      await drop(page, { file: text("release 1.5") });
      await status(page, /chosen/);
      await press(page, "Verify", /^Not valid/);

      await page.setInputFiles("#private-file", join(folder, "private key"));
      await status(page, /needs its password/);
      await page.fill("#password", "password");
      await press(page, "Unlock", /Wrong password/);
      await page.fill("#password", "pässword");
      await page.keyboard.press("Enter");
      await status(page, /ready to sign/);
      await press(page, "Sign", /^Signed/);
      await press(page, "Verify", /^Valid/);
      assert.deepEqual(errors, []);
    });

    test("shows its progress through a large file, and can be cancelled", async () => {
      const large = join(folder, "large");
      writeFileSync(large, "");
      truncateSync(large, 2 ** 33);
      const { page } = await open(path);
      await press(page, "Make a key");
      await page.setInputFiles("#file", large);
      await press(page, "Sign", /Signing… [1-9]\d?%/);
      assert((await page.getByRole("progressbar").evaluate(({ value }) => value)) > 0);
      await press(page, "Cancel", /Cancelled/);

      truncateSync(large, 50 << 20);
      await page.setInputFiles("#file", large);
      await press(page, "Sign", /^Signed/);
      await save(page, "signature");
      await save(page, "public key");
      execFileSync(
        process.env.LANNER,
        ["--quiet", "verify", "-p", "public key", "-s", "signature", "large"],
        { cwd: folder },
      );
    });
  });
});
