import { moduleBytes } from "./memories.js";

import assert from "node:assert/strict";
import { createReadStream, openAsBlob, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { SCHEMES, SigningKey } from "lanner";
import { VerifyingKey } from "lanner/verify";

import { flipped, scratch, seeded } from "./support.js";

const data = seeded("streams")(200_001);
const path = join(scratch(), "data");
writeFileSync(path, data);
const key = SigningKey.generate();
const signature = key.sign(data);

async function* cut(length) {
  for (let start = 0; start < data.length; start += length)
    yield data.subarray(start, start + length);
}

/** A stream without an iterator, as in Safari, that notes whether it was cancelled. */
function streamOf(next) {
  const stream = new ReadableStream({
    pull: next,
    cancel() {
      stream.wasCancelled = true;
    },
  });
  return Object.assign(stream, { [Symbol.asyncIterator]: undefined });
}

const sources = [
  () => data,
  () => new Blob([data.subarray(0, 7), data.subarray(7)]),
  () => new Response(data).body,
  () => createReadStream(path),
  () => cut(135),
  () => cut(65_537),
];

test("a stream takes a form, reports progress and may be empty", async () => {
  const seen = [];
  const onProgress = (bytesRead) => seen.push(bytesRead);
  const padded = await key.signStream(cut(100_000), { form: "padded", onProgress });
  assert.deepEqual([padded.length, seen], [666, [100_000, 200_000, 200_001]]);
  const publicKey = key.verifyingKey();
  assert.equal(await publicKey.verifyStream(padded, cut(999), { form: "padded" }), true);
  const isBoth = padded.at(-1) !== 0;
  assert.equal(await publicKey.verifyStream(padded, cut(999), { form: "compressed" }), isBoth);
  await assert.rejects(publicKey.verifyStream(padded, data, { form: "constant-time" }), {
    code: "form",
  });
  assert(publicKey.verify(await key.signStream(new Blob([])), new Uint8Array()));
});

for (const [name, consume] of Object.entries({
  signing: (...rest) => key.signStream(...rest),
  verifying: (...rest) => key.verifyingKey().verifyStream(signature, ...rest),
})) {
  test(`${name} rejects if the source fails, is text or is aborted`, async () => {
    const broken = streamOf((controller) => controller.error(new Error("disk on fire")));
    await assert.rejects(consume(broken), /disk on fire/);
    for (const source of ["text", createReadStream(path, "latin1")]) {
      await assert.rejects(consume(source), { name: "TypeError", message: /encode/ });
    }
    await assert.rejects(consume(undefined), TypeError);

    const [stop, endless] = [
      new AbortController(),
      streamOf((controller) => controller.enqueue(data)),
    ];
    await assert.rejects(
      consume(endless, { signal: stop.signal, onProgress: () => stop.abort() }),
      { name: "AbortError" },
    );
    assert.deepEqual([endless.wasCancelled, endless.locked], [true, false]);
  });
}

test("memory does not grow with the data", async () => {
  const large = join(scratch(), "large");
  writeFileSync(large, "");
  truncateSync(large, 250 << 20);
  const before = { module: moduleBytes(), process: process.resourceUsage().maxRSS };
  const made = await key.signStream(await openAsBlob(large));
  assert(process.resourceUsage().maxRSS - before.process < 120 << 10);
  assert(key.verifyingKey().verify(made, new Uint8Array(250 << 20)));
  assert(moduleBytes() - before.module < 1 << 20);
});

// Last, because Algorand's scheme brings in the full module, which takes over from the small one.
for (const scheme of SCHEMES) {
  test(`${scheme}: any source gives the verdict of the whole`, async () => {
    const own = SigningKey.generate(scheme);
    const small = VerifyingKey.fromBytes(own.verifyingKey().toBytes(), scheme);
    // All at once, so that their pieces interleave.
    await Promise.all(
      sources.map(async (source) => {
        const made = await own.signStream(source());
        assert.equal(small.verify(made, data), true);
        for (const publicKey of [own.verifyingKey(), small]) {
          assert.equal(await publicKey.verifyStream(made, source()), true);
          assert.equal(await publicKey.verifyStream(made, flipped(data, 8 * 200_000)), false);
          assert.equal(await publicKey.verifyStream(made.subarray(1), data), false);
        }
      }),
    );
  });
}
