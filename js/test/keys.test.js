import assert from "node:assert/strict";
import { test } from "node:test";

import * as lanner from "lanner";
import * as verifyOnly from "lanner/verify";

import { flipped, isOnline, seeded, text } from "./support.js";

const { SCHEMES, SigningKey, StoredToken, convertSignature, signatureForm } = lanner;
const [message, other] = [text("release 1.4"), text("release 1.5")];

test("both entries have the same schemes, and one has verification alone", () => {
  assert.equal(SCHEMES[0], "falcon-512");
  assert.deepEqual(verifyOnly.SCHEMES, SCHEMES);
  assert.deepEqual(Object.keys(verifyOnly), ["SCHEMES", "VerifyingKey", "verifyBatch"]);
});

test("a name may be in any case, and the first scheme is the default", () => {
  assert.equal(SigningKey.generate("Falcon-1024").scheme, "falcon-1024");
  assert.equal(SigningKey.fromSeed(new Uint8Array(32)).scheme, "falcon-512");
});

test("keys keep working when there are more than the module holds", () => {
  const random = seeded("many keys");
  const keys = Array.from({ length: 300 }, () => SigningKey.fromSeed(random(32)));
  const signatures = keys.map((key) => key.sign(message));
  keys.forEach((key, i) => {
    assert(key.verifyingKey().verify(signatures[i], message));
  });
  keys.forEach((key, i) => {
    assert(!key.verifyingKey().verify(signatures.at(i - 1), message));
    assert(key.verifyingKey().verify(signatures[i], message));
  });
});

test("a key shares no bytes with its caller", () => {
  const key = SigningKey.generate();
  const raw = Buffer.from(key.verifyingKey().toBytes());
  const publicKey = lanner.VerifyingKey.fromBytes(raw, key.scheme);
  for (const bytes of [raw, key.toBytes(), publicKey.toBytes()]) bytes.fill(0);
  assert.deepEqual(publicKey.toBytes(), key.verifyingKey().toBytes());
  assert(publicKey.verify(SigningKey.fromBytes(key.toBytes(), key.scheme).sign(message), message));
});

test("forms are written, told apart, converted and insisted on", () => {
  const key = SigningKey.generate("falcon-512");
  const publicKey = key.verifyingKey();
  let compressed;
  do compressed = key.sign(message);
  while (compressed.length === 666);
  const padded = convertSignature(compressed, "padded");
  const constantTime = convertSignature(padded, "constant-time");

  const forms = ["compressed", "padded", "constant-time"];
  assert.deepEqual(
    [compressed, padded, constantTime].map((each) => signatureForm(each)),
    forms,
  );
  assert.deepEqual(convertSignature(constantTime, "compressed"), compressed);
  assert.equal(key.sign(message, { form: "padded" }).length, 666);
  assert.equal(key.sign(message, { form: "constant-time" }).length, 809);
  for (const [signature, form, expected] of [
    [compressed, "compressed", true],
    [compressed, "padded", false],
    [padded, "compressed", false],
    [padded, "padded", true],
    [padded, undefined, true],
    [constantTime, undefined, false],
  ]) {
    assert.equal(publicKey.verify(signature, message, { form }), expected);
  }
  const signed = lanner.toNist(padded, message);
  assert.deepEqual(lanner.fromNist(signed), { signature: compressed, data: message });

  assert.throws(() => publicKey.verify(padded, message, { form: "constant-time" }), {
    code: "form",
  });
  assert.throws(() => SigningKey.generate("solmae-512").sign(message, { form: "compressed" }), {
    code: "form",
  });
  assert.throws(() => signatureForm(message), { code: "invalid-signature" });
});

for (const noSnapshots of [false, true]) {
  test(`a token has its key's uses, with noSnapshots ${noSnapshots}`, () => {
    const key = SigningKey.generate("online-falcon-512", { uses: 2 });
    const token = key.presign({ noSnapshots });
    assert.throws(() => token.sign(message, { form: "compressed" }), { code: "form" });
    assert.throws(() => token.sign("text"), TypeError);
    assert.deepEqual([key.uses, token.usesLeft], [2, 2]);
    for (const data of [message, other]) assert(key.verifyingKey().verify(token.sign(data), data));
    assert.equal(token.usesLeft, 0);
    assert.throws(() => token.sign(message), { code: "exhausted" });
  });
}

test("a stored token signs without its key", () => {
  for (const scheme of SCHEMES.filter(isOnline)) {
    const key = SigningKey.generate(scheme);
    const [publicKey, stored] = [key.verifyingKey(), key.storedToken().toBytes()];
    key.free();
    assert(publicKey.verify(StoredToken.fromBytes(stored, scheme).sign(message), message));
  }
  assert.throws(() => SigningKey.generate().storedToken(), { code: "invalid-argument" });
});

// Last, because Algorand's scheme brings in the full module, which takes over from the small one.
for (const scheme of SCHEMES) {
  test(`${scheme} signs, and both entries verify`, () => {
    const key = SigningKey.generate(scheme);
    assert.equal(key.scheme, scheme);
    assert.notDeepEqual(key.toBytes(), SigningKey.generate(scheme).toBytes());
    const signers = [key, SigningKey.fromBytes(key.toBytes(), scheme), key.presign()];
    for (const signature of signers.map((signer) => signer.sign(message))) {
      for (const { VerifyingKey } of [lanner, verifyOnly]) {
        const publicKey = VerifyingKey.fromBytes(key.verifyingKey().toBytes(), scheme);
        assert.equal(publicKey.verify(signature, message), true);
        assert.equal(publicKey.verify(signature, other), false);
        assert.equal(publicKey.verify(flipped(signature, 3000), message), false);
      }
    }
  });
}
