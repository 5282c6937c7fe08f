import { moduleBytes, modulesHold } from "./memories.js";

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { SigningKey, VerifyingKey, verifyBatch } from "lanner";
import * as verifyOnly from "lanner/verify";

import { seeded, text } from "./support.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const random = seeded("secrets");
const message = text("release 1.4");

async function settle() {
  for (let i = 0; i < 3; i++) {
    collect();
    await setTimeout(20);
  }
}

test("logging and serialising show no secret", () => {
  const key = SigningKey.generate("online-falcon-512");
  for (const secret of [key, key.presign(), key.storedToken()]) {
    const shown = [
      inspect(secret, { showHidden: true, depth: null, getters: true }),
      JSON.stringify(secret),
      JSON.stringify(structuredClone(secret)),
    ];
    for (const each of shown)
      assert.match(each.replace(/\s+/g, ""), /^.{0,70}online-falcon-512.{0,50}$/);
  }
  assert.equal(inspect(key), "SigningKey { scheme: 'online-falcon-512', uses: 1 }");
});

for (const [way, drop] of Object.entries({
  free: (key) => key.free(),
  "Symbol.dispose": (key) => key[Symbol.dispose](),
  collection: () => undefined,
})) {
  test(`${way} wipes a key, in the module and in JavaScript`, async () => {
    const [seed, copies] = [random(32), []];
    // The package's own copy is the first of this length that leaves the module.
    const { slice } = Uint8Array.prototype;
    Uint8Array.prototype.slice = function (...range) {
      copies.push(slice.apply(this, range));
      return copies.at(-1);
    };
    let key = SigningKey.fromSeed(seed);
    delete Uint8Array.prototype.slice;
    const kept = copies.find(({ length }) => length === 1281);
    const [raw, publicKey] = [key.toBytes(), key.verifyingKey()];
    const signature = key.sign(message);
    const parts = [1, 400, 800, 1200].map((start) => raw.slice(start, start + 32));
    assert.deepEqual(kept, raw);
    assert(parts.every(modulesHold));
    assert(!modulesHold(seed));

    drop(key);
    if (way === "collection") {
      key = undefined;
      await settle();
    } else {
      assert.throws(() => key.sign(message), { code: "invalid-argument", message: /freed/ });
      assert.throws(() => key.toBytes(), { code: "invalid-argument" });
      key.free();
    }
    assert(!parts.some(modulesHold));
    assert(kept.every((byte) => byte === 0));
    assert(publicKey.verify(signature, message));
  });
}

test("a million calls do not grow memory, though nothing is freed", async () => {
  const key = SigningKey.generate();
  const [raw, publicKey, signature] = [key.toBytes(), key.verifyingKey(), key.sign(message)];
  const [publicRaw, cut] = [publicKey.toBytes(), signature.subarray(1)];
  const small = verifyOnly.VerifyingKey.fromBytes(publicRaw, key.scheme);
  function thousandCalls() {
    SigningKey.fromSeed(random(32));
    for (let i = 0; i < 9; i++) SigningKey.fromBytes(raw, key.scheme);
    for (let i = 0; i < 10; i++) {
      key.sign(message);
      assert.throws(() => VerifyingKey.fromBytes(cut, key.scheme));
      assert(verifyBatch([publicRaw], [signature], [message])[0]);
    }
    for (let i = 0; i < 160; i++) {
      VerifyingKey.fromBytes(publicRaw, key.scheme);
      verifyOnly.VerifyingKey.fromBytes(publicRaw, key.scheme);
      assert(publicKey.verify(signature, message) && !publicKey.verify(cut, message));
      assert(small.verify(signature, message) && !small.verify(cut, message));
    }
  }
  async function memoryAfter(thousands) {
    for (let i = 0; i < thousands; i++) thousandCalls();
    await settle();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return { module: moduleBytes(), script: heapUsed + arrayBuffers };
  }
  const [before, after] = [await memoryAfter(50), await memoryAfter(1000)];
  // The heap's free blocks may settle differently. A leak of a byte a call would be twice this.
  assert(after.module - before.module < 1 << 19, `${after.module - before.module} more bytes`);
  assert(after.script - before.script < 2 << 20, `${after.script - before.script} more bytes`);
});

test("key files leave no key in a module", async () => {
  // Only now, since the full module takes over from the small one.
  const { decodeSigningKey, encodeSigningKey } = await import("lanner/keyfile");
  const key = SigningKey.fromSeed(random(32));
  const [raw, password] = [key.toBytes(), random(24)];
  const plain = encodeSigningKey(key, null);
  decodeSigningKey(plain).free();
  decodeSigningKey(encodeSigningKey(key, password), password).free();
  key.free();
  for (let start = 0; start < 1250; start += 16) {
    assert(!modulesHold(raw.subarray(start, start + 16)), `raw ${start}`);
    assert(!modulesHold(plain.subarray(100 + start, 116 + start)), `text ${start}`);
  }
  assert(!modulesHold(password));
});
