import assert from "node:assert/strict";
import { test } from "node:test";

import { SigningKey, VerifyingKey, convertSignature, signatureForm } from "lanner";
import * as algorand from "lanner/algorand";
import * as verifyOnly from "lanner/verify";

import { text } from "./support.js";

const words = `${"abandon ".repeat(24)}invest`;
const key = algorand.keyFromMnemonic(words);
const message = text("TX...");

test("a mnemonic gives its account", () => {
  const expected = "UGEDBJQD4LZF6OMFQDQ3BLY6CRX36Y75AZPDKJ3TTRU4TOGJ36EL34CWRI";
  const small = verifyOnly.VerifyingKey.fromBytes(key.verifyingKey().toBytes(), key.scheme);
  assert.deepEqual([key.verifyingKey(), small].map(algorand.address), [expected, expected]);
  assert.deepEqual(algorand.keyFromMnemonic(text(words.toUpperCase())).toBytes(), key.toBytes());
  assert.throws(() => algorand.address(SigningKey.generate().verifyingKey()), {
    code: "invalid-public-key",
  });
});

test("a wrong word is named by its position alone", () => {
  assert.throws(
    () => algorand.keyFromMnemonic(words.replace("invest", "zebrafish")),
    ({ code, message }) => typeof code === "string" && /25/.test(message) && !/zebra/.test(message),
  );
});

test("every way of signing gives the one signature", async () => {
  const signature = key.sign(message);
  for (const other of [
    SigningKey.fromBytes(key.toBytes(), "algorand-falcon-1024").sign(message),
    key.signBatch([message])[0],
    key.presign().sign(message),
    key.presign({ noSnapshots: true }).sign(message),
    await key.signStream(new Blob([message])),
  ]) {
    assert.deepEqual(other, signature);
  }
});

test("a signature converts between its forms, and to Falcon's and back", () => {
  const signature = key.sign(message);
  assert.equal(algorand.saltVersion(signature), 0);
  assert.equal(
    signatureForm(convertSignature(signature, "constant-time", key.scheme), key.scheme),
    "constant-time",
  );
  const ordinary = algorand.toFalcon(signature);
  assert(
    VerifyingKey.fromBytes(key.verifyingKey().toBytes(), "falcon-1024").verify(ordinary, message),
  );
  assert.deepEqual(algorand.fromFalcon(ordinary), signature);
  for (const read of [algorand.saltVersion, algorand.toFalcon, algorand.fromFalcon]) {
    assert.throws(() => read(new Uint8Array()), { code: "invalid-signature" });
  }
});
