// Headless Chromium and a server on loopback, for the tests and the benchmark.

import { once } from "node:events";
import { existsSync, readFile } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";

import { chromium } from "playwright-core";

/** @import { AddressInfo } from "node:net" */

/** @type {Record<string, string | undefined>} */
const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript" };

/** The browser that `CHROMIUM` names, or the first on the PATH. */
export const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) =>
      (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
    )
    .find((path) => existsSync(path));

/** @type {(folder: string) => Promise<{ browser: import("playwright-core").Browser, origin: string, close: () => Promise<void> }>} */
export async function browse(folder) {
  const browser = await chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
  const server = createServer((request, response) => {
    // Parsing resolves each "..", so the path stays inside the folder.
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    readFile(join(folder, pathname), (error, contents) => {
      response.writeHead(error ? 404 : 200, {
        "Content-Type": TYPES[extname(pathname)] ?? "application/octet-stream",
        // An isolated page has a finer clock.
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Embedder-Policy": "require-corp",
      });
      response.end(contents);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  return {
    browser,
    origin: `http://127.0.0.1:${String(port)}`,
    async close() {
      await browser.close();
      server.close();
    },
  };
}
