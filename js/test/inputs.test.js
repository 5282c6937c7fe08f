import { moduleBytes } from "./memories.js";

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { runInNewContext } from "node:vm";

import * as lanner from "lanner";
import * as verifyOnly from "lanner/verify";

import { flipped, seeded, survivesDamage, text } from "./support.js";

const { SCHEMES, SigningKey } = lanner;
const key = SigningKey.generate();
const message = text("12345678");
const signature = key.sign(message);
const publicKeys = [lanner, verifyOnly].map(({ VerifyingKey }) =>
  VerifyingKey.fromBytes(key.verifyingKey().toBytes(), key.scheme),
);

/** Each way in for bytes that are not data. */
const readers = (scheme) => [
  (bytes) => SigningKey.fromBytes(bytes, scheme),
  (bytes) => lanner.StoredToken.fromBytes(bytes, scheme),
  (bytes) => lanner.VerifyingKey.fromBytes(bytes, scheme),
  (bytes) => verifyOnly.VerifyingKey.fromBytes(bytes, scheme),
  (bytes) => lanner.signatureForm(bytes, scheme),
  (bytes) => lanner.convertSignature(bytes, "constant-time", scheme),
  (bytes) => lanner.toNist(bytes, message, scheme),
  (bytes) => lanner.fromNist(bytes, scheme),
];

afterEach(() => {
  for (const publicKey of publicKeys) assert(publicKey.verify(key.sign(message), message));
});

test("every view of the same bytes is the same data", () => {
  const around = text("....12345678....").buffer;
  const shared = new Uint8Array(new SharedArrayBuffer(8));
  shared.set(message);
  class Lying extends Uint8Array {
    get length() {
      return 1;
    }
  }
  for (const data of [
    Buffer.from("12345678"),
    new Uint8Array(around, 4, 8),
    new Uint32Array(around, 4, 2),
    new DataView(around, 4, 8),
    around.slice(4, 12),
    shared,
    shared.buffer,
    Lying.from(message),
    runInNewContext("Uint8Array.from('12345678', (c) => c.charCodeAt()).buffer"),
  ]) {
    assert(publicKeys.every((publicKey) => publicKey.verify(signature, data)));
    assert(publicKeys[0].verify(key.sign(data), message));
  }
});

test("a string is a TypeError that says to encode it, and nothing else passes for bytes", () => {
  const detached = new Uint8Array(8);
  structuredClone(detached, { transfer: [detached.buffer] });
  for (const call of [
    ...readers(key.scheme),
    (value) => SigningKey.fromSeed(value),
    (value) => key.sign(value),
    (value) => key.signBatch([value]),
    ...publicKeys.map((publicKey) => (value) => publicKey.verify(value, message)),
    ...publicKeys.map((publicKey) => (value) => publicKey.verify(signature, value)),
  ]) {
    assert.throws(() => call("text"), { name: "TypeError", message: /encode/ });
    for (const value of [undefined, null, 32, [1, 2], { length: 3 }, new Blob([]), detached]) {
      assert.throws(() => call(value), TypeError);
    }
  }
});

test("a malformed key or option throws an error with a code", () => {
  const raw = publicKeys[0].toBytes();
  for (const { VerifyingKey } of [lanner, verifyOnly]) {
    for (const [bytes, cause] of [
      [raw.subarray(1), /length|896 bytes/],
      [flipped(raw, 0), /header/],
      [raw.slice().fill(255, 1), /coefficient/],
    ]) {
      assert.throws(() => VerifyingKey.fromBytes(bytes, key.scheme), {
        code: "invalid-public-key",
        message: cause,
      });
    }
    assert.throws(() => VerifyingKey.fromBytes(raw, "falcon"), {
      code: "unknown-scheme",
      message: /falcon-512, /,
    });
    assert.throws(() => VerifyingKey.fromBytes(raw), TypeError);
  }
  assert.throws(() => SigningKey.fromBytes(flipped(key.toBytes(), 9000), key.scheme), {
    code: "invalid-private-key",
  });
  assert.throws(() => SigningKey.fromSeed(new Uint8Array(31)), {
    code: "invalid-argument",
    message: /not 31/,
  });
  for (const uses of [0, 9, 1.5, -1, 2 ** 32 + 1, NaN, "2", 2n, null]) {
    assert.throws(() => SigningKey.generate("online-falcon-512", { uses }), {
      code: "invalid-argument",
    });
  }
  assert.throws(() => key.sign(message, { form: "short" }), { code: "form" });
  assert.throws(() => key.sign(message, "padded"), TypeError);
  assert.throws(() => lanner.convertSignature(signature), { code: "form" });
});

test("what is far too long is refused without a copy", () => {
  const [huge, before] = [new Uint8Array(2 ** 31), moduleBytes()];
  for (const read of [...readers(key.scheme), SigningKey.fromSeed]) {
    assert.throws(() => read(huge), { message: /over 16 MiB/ });
  }
  assert(publicKeys.every((publicKey) => !publicKey.verify(huge, message)));
  assert(moduleBytes() - before < 1 << 20);
});

test("a failing random source is an error, and spoils nothing", (t) => {
  t.mock.method(crypto, "getRandomValues", () => {
    throw new Error("no entropy");
  });
  assert.throws(() => SigningKey.generate(), { code: "randomness" });
  // Enough to exhaust the module's stack, if each failure left its frames behind.
  for (let i = 0; i < 20_000; i++) assert.throws(() => key.sign(message), { code: "randomness" });
  t.mock.restoreAll();
});

test("a getter that frees or displaces the key in mid-call is harmless", () => {
  const doomed = SigningKey.generate();
  const after = (action) => ({
    get form() {
      action();
      return "padded";
    },
  });
  assert.throws(
    () =>
      doomed.sign(
        message,
        after(() => doomed.free()),
      ),
    { message: /freed/ },
  );
  const displace = () => {
    for (let i = 0; i < 300; i++)
      lanner.VerifyingKey.fromBytes(publicKeys[0].toBytes(), key.scheme);
  };
  assert(publicKeys[0].verify(key.sign(message, after(displace)), message, after(displace)));
});

test("presignatures stop at a limit, short of a trap", () => {
  const held = [];
  assert.throws(
    () => {
      for (;;) held.push(key.presign({ noSnapshots: true }));
    },
    { code: "out-of-memory" },
  );
  assert(publicKeys[0].verify(held[0].sign(message), message));
  assert(publicKeys[0].verify(key.sign(message), message));
  for (const each of held) each.free();
  key.presign().free();
});

// Last, because Algorand's scheme brings in the full module, which takes over from the small one.
for (const scheme of SCHEMES) {
  test(`${scheme}: no damage and no length traps a module`, () => {
    const random = seeded(scheme);
    const own = SigningKey.fromSeed(random(32), scheme);
    const [good, raw] = [own.sign(message), own.verifyingKey().toBytes()];
    const verifiers = [own.verifyingKey(), verifyOnly.VerifyingKey.fromBytes(raw, scheme)];
    const noise = random(good.length + 2);
    for (let length = 0; length <= noise.length; length++) {
      const bytes = noise.slice(0, length);
      bytes.set(good.subarray(0, Math.min(length, 45)));
      for (const verifier of verifiers) assert.equal(verifier.verify(bytes, message), false);
    }
    for (const sample of [good, raw, own.toBytes()]) {
      for (const read of readers(scheme)) survivesDamage(read, sample, random);
    }
  });
}
