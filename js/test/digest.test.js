// The transcript of crates/lanner/tests/api/digest.rs, made through this package.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { SCHEMES, SigningKey, signatureForm } from "lanner";
import { VerifyingKey } from "lanner/verify";

import { checkoutFile, flipped, isOnline, keystream } from "./support.js";

const hash = createHash("sha256");
const random = keystream(new Uint8Array(32));

function isWellFormed(signature, scheme) {
  try {
    return Boolean(signatureForm(signature, scheme));
  } catch (error) {
    assert.equal(error.code, "invalid-signature");
    return false;
  }
}

function judge(key, message, signature) {
  const publicKey = key.verifyingKey();
  const small = VerifyingKey.fromBytes(publicKey.toBytes(), key.scheme);
  assert(publicKey.verify(signature, message) && small.verify(signature, message));
  hash.update(signature);
  for (let i = 0; i < 4; i++) {
    const damaged = flipped(
      signature,
      Buffer.from(random(4)).readUint32LE() % (8 * signature.length),
    );
    const verdict = publicKey.verify(damaged, message);
    assert.equal(small.verify(damaged, message), verdict);
    hash.update(Uint8Array.of(verdict, isWellFormed(damaged, key.scheme)));
  }
}

function exercise(key) {
  hash.update(key.toBytes()).update(key.verifyingKey().toBytes());
  const text = random(1000);
  const signer = isOnline(key.scheme) ? key.storedToken() : key;
  for (const length of [0, 1, 95, 96, 232, 1000]) {
    const message = text.subarray(0, length);
    judge(key, message, signer.sign(message, { form: length % 2 ? "padded" : undefined }));
  }
  const presignature = key.presign();
  for (let length = 0; presignature.usesLeft > 0; length++) {
    judge(key, text.subarray(0, length), presignature.sign(text.subarray(0, length)));
  }
}

test("the digest of keys, signatures and verdicts is that of every other platform", (t) => {
  t.mock.method(crypto, "getRandomValues", (bytes) => bytes.set(random(bytes.length)));
  // It covers the first seven schemes.
  for (const scheme of SCHEMES.slice(0, 7)) {
    for (let index = 0; index < 8; index++) {
      const uses = isOnline(scheme) ? index + 1 : 1;
      exercise(SigningKey.fromSeed(new Uint8Array(32).fill(index), scheme, { uses }));
    }
  }
  const [, frozen] = /const FROZEN: &str =\s+"(\w+)"/.exec(
    checkoutFile("crates/lanner/tests/api/digest.rs"),
  );
  assert.equal(hash.digest("hex"), frozen);
});
