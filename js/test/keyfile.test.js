import assert from "node:assert/strict";
import { test } from "node:test";

import { SigningKey } from "lanner";
import * as keyfile from "lanner/keyfile";
import { VerifyingKey } from "lanner/verify";

import { seeded, survivesDamage, text } from "./support.js";

const { decodeSigningKey, decodeVerifyingKey, encodeSigningKey, encodeVerifyingKey } = keyfile;
const key = SigningKey.generate("falcon-512");
const publicKey = key.verifyingKey();
const asText = (bytes) => new TextDecoder().decode(bytes);

test("every encoding and layout reads back", () => {
  const files = new Set();
  for (const encoding of ["pem", "der", "raw"]) {
    const options = encoding === "raw" ? { scheme: key.scheme } : {};
    for (const layout of encoding === "raw"
      ? [undefined]
      : ["oqs", "oqs-private-only", "bouncy-castle", "bare"]) {
      const file = encodeSigningKey(key, null, { encoding, layout });
      assert.deepEqual(decodeSigningKey(file, null, options).toBytes(), key.toBytes());
      files.add(file.join());
    }
    const file = encodeVerifyingKey(publicKey, { encoding });
    assert.deepEqual(decodeVerifyingKey(file, options).toBytes(), publicKey.toBytes());
    files.add(file.join());
  }
  assert.equal(files.size, 12);
  const small = VerifyingKey.fromBytes(publicKey.toBytes(), key.scheme);
  assert.equal(keyfile.fingerprint(small), keyfile.fingerprint(publicKey));
});

test("a file reads the same as users save it", () => {
  const pem = asText(encodeSigningKey(key, null));
  for (const saved of [
    pem,
    `\ufeffMy key:\r\n\r\n${pem.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\ufeff${pem}`, "utf16le"),
  ]) {
    assert.deepEqual(decodeSigningKey(saved).toBytes(), key.toBytes());
  }
});

test("a password must be chosen, given and right", () => {
  assert.throws(() => encodeSigningKey(key), { name: "TypeError", message: /or null/ });
  assert.throws(() => encodeSigningKey(key, ""), { code: "password" });
  const file = encodeSigningKey(key, "pässword");
  assert.match(asText(file), /^-----BEGIN ENCRYPTED PRIVATE KEY/);
  assert.throws(() => decodeSigningKey(file), { code: "password", message: /needs its password/ });
  assert.throws(() => decodeSigningKey(file, "password"), { code: "password", message: /wrong/ });
  assert.deepEqual(decodeSigningKey(file, text("pässword")).toBytes(), key.toBytes());
});

test("the wrong file, key or option is named", () => {
  const file = encodeVerifyingKey(publicKey);
  assert.throws(() => decodeSigningKey(file), { code: "key-file", message: /public key/ });
  assert.throws(
    () => decodeVerifyingKey(file, { scheme: "solmae-512" }),
    /falcon-512, not solmae-512/,
  );
  assert.throws(() => decodeVerifyingKey(publicKey.toBytes()), /raw key does not tell its scheme/);
  assert.throws(() => encodeVerifyingKey(publicKey, { encoding: "xml" }), {
    code: "invalid-argument",
  });
  assert.throws(() => encodeVerifyingKey(key, { encoding: "raw" }), TypeError);
  assert.throws(() => encodeSigningKey(publicKey, null), TypeError);
});

test("a key keeps its file's identifier, and the padded form that goes with it", () => {
  // From 1.3.9999.3.11 to 1.3.9999.3.16.
  const asPadded = (der) =>
    Buffer.from(Buffer.from(der).toString("hex").replace("2bce0f030b", "2bce0f0310"), "hex");
  const der = { encoding: "der" };
  const [privateFile, publicFile] = [
    encodeSigningKey(key, null, der),
    encodeVerifyingKey(publicKey, der),
  ].map(asPadded);
  const padded = decodeSigningKey(privateFile);
  for (let round = 0; round < 2; round++) {
    assert(
      padded.signBatch([text("a"), text("b"), text("c")]).every(({ length }) => length === 666),
    );
    assert.deepEqual(Buffer.from(encodeSigningKey(padded, null, der)), privateFile);
    for (const each of [padded.verifyingKey(), decodeVerifyingKey(publicFile)]) {
      assert.deepEqual(Buffer.from(encodeVerifyingKey(each, der)), publicFile);
    }
    // Displaces its prepared form.
    for (let i = 0; i < 200; i++) decodeVerifyingKey(publicFile);
  }
});

test("no damaged or huge file traps the module", () => {
  const random = seeded("files");
  const samples = ["pem", "der"].flatMap((encoding) => [
    encodeSigningKey(key, null, { encoding }),
    encodeSigningKey(key, null, { encoding, layout: "bouncy-castle" }),
    encodeVerifyingKey(publicKey, { encoding }),
  ]);
  samples.push(text(keyfile.armorSignature(key.sign(text("")))));
  for (const read of [decodeSigningKey, decodeVerifyingKey, keyfile.decodeSignature]) {
    for (const sample of samples) survivesDamage(read, sample, random);
    for (const length of [2 ** 21, 2 ** 31]) {
      assert.throws(() => read(new Uint8Array(length)), {
        code: "key-file",
        message: /over 16? MiB/,
      });
    }
  }
  assert.deepEqual(decodeSigningKey(samples[0]).toBytes(), key.toBytes());
});

test("a failing random source is an error", (t) => {
  t.mock.method(crypto, "getRandomValues", () => {
    throw new Error("no entropy");
  });
  assert.throws(() => encodeSigningKey(key, "password"), { code: "randomness" });
});
