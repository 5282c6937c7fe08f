// scripts/test-js copies the tests to a project outside the checkout, with the packed file installed.

import { createCipheriv, createHash } from "node:crypto";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const text = (string) => new TextEncoder().encode(string);

/** A file of the checkout. */
export const checkoutFile = (path) => readFileSync(join(process.env.LANNER_CHECKOUT, path), "utf8");

/** A new folder inside the project, which goes when that does. */
export const scratch = () => mkdtempSync(join(process.cwd(), "scratch-"));

/** A function that gives the next bytes of ChaCha20's stream for this key. */
export function keystream(key) {
  const cipher = createCipheriv("chacha20", key, new Uint8Array(16));
  return (length) => new Uint8Array(cipher.update(new Uint8Array(length)));
}

export const seeded = (name) => keystream(createHash("sha256").update(name).digest());

export function flipped(bytes, bit) {
  const copy = bytes.slice();
  copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

export const isOnline = (scheme) => scheme.startsWith("online-");

/** Gives `read` flipped and cut copies. A trap would be a `RuntimeError`, which has no code. */
export function survivesDamage(read, sample, random) {
  for (let trial = 0; trial < 30; trial++) {
    const bit = new Uint32Array(random(4).buffer)[0] % (8 * (trial % 2 ? sample.length : 40));
    for (const bytes of [flipped(sample, bit), sample.subarray(0, bit >> 3)]) {
      try {
        read(bytes);
      } catch (error) {
        if (typeof error.code !== "string" || error.code === "internal") throw error;
      }
    }
  }
}
