import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import * as noble from "@noble/post-quantum/falcon.js";
import { SCHEMES, SigningKey, VerifyingKey, fromNist, toNist } from "lanner";
import { address, keyFromMnemonic } from "lanner/algorand";
import * as keyfile from "lanner/keyfile";

import { scratch, seeded } from "./support.js";

const message = seeded("interop")(100_000);
const password = "pässword";

for (const degree of [512, 1024]) {
  for (const form of ["compressed", "padded"]) {
    test(`noble agrees on falcon-${degree}, ${form}`, () => {
      const [scheme, peer] = [
        `falcon-${degree}`,
        noble[`falcon${degree}${form === "padded" ? form : ""}`],
      ];
      const ours = SigningKey.generate(scheme);
      const pairs = [
        peer.keygen(),
        { secretKey: ours.toBytes(), publicKey: ours.verifyingKey().toBytes() },
      ];
      for (const { secretKey, publicKey } of pairs) {
        const key = SigningKey.fromBytes(secretKey, scheme);
        assert.deepEqual(key.verifyingKey().toBytes(), publicKey);
        assert.deepEqual(peer.getPublicKey(secretKey), publicKey);
        const signature = key.sign(message, { form });
        assert(peer.verify(signature, message, publicKey));
        assert(!peer.verify(signature, message.subarray(1), publicKey));
        assert(
          VerifyingKey.fromBytes(publicKey, scheme).verify(peer.sign(message, secretKey), message, {
            form,
          }),
        );
        if (form === "compressed") {
          assert.deepEqual(
            peer.attached.open(toNist(signature, message, scheme), publicKey),
            message,
          );
          const parts = fromNist(peer.attached.seal(message, secretKey), scheme);
          assert(key.verifyingKey().verify(parts.signature, parts.data));
        }
      }
    });
  }
}

const lanner = (...words) =>
  execFileSync(process.env.LANNER, words, { encoding: "utf8", stdio: "pipe" });

for (const [index, scheme] of SCHEMES.entries()) {
  test(`the command agrees on ${scheme}`, () => {
    process.chdir(scratch());
    writeFileSync("message", message);
    writeFileSync("password", password);
    // Stretching a password is slow, and the same for every scheme.
    const [secret, option] = index === 0 ? [password, ["--password-file", "password"]] : [null, []];

    lanner("keygen", "--scheme", scheme, "-o", "theirs", ...(secret ? option : ["--no-password"]));
    lanner("sign", "-k", "theirs.key", ...option, "--armor", "message");
    const theirs = keyfile.decodeVerifyingKey(readFileSync("theirs.pub", "utf8"));
    assert(theirs.verify(keyfile.decodeSignature(readFileSync("message.sig")), message));
    assert.deepEqual(Buffer.from(keyfile.encodeVerifyingKey(theirs)), readFileSync("theirs.pub"));
    assert(lanner("inspect", "theirs.pub").includes(keyfile.fingerprint(theirs)));
    const borrowed = keyfile.decodeSigningKey(readFileSync("theirs.key"), secret);
    writeFileSync("borrowed.sig", keyfile.armorSignature(borrowed.sign(message)));
    lanner("verify", "-p", "theirs.pub", "-s", "borrowed.sig", "message");

    const ours = SigningKey.generate(scheme);
    writeFileSync("ours.key", keyfile.encodeSigningKey(ours, secret), { mode: 0o600 });
    writeFileSync("ours.pub", keyfile.encodeVerifyingKey(ours.verifyingKey(), { encoding: "der" }));
    writeFileSync("ours.sig", ours.sign(message));
    lanner("verify", "-p", "ours.pub", "-s", "ours.sig", "message");
    assert.throws(() => lanner("verify", "-p", "ours.pub", "-s", "borrowed.sig", "message"), {
      status: 1,
    });
    lanner("sign", "-k", "ours.key", ...option, "-o", "lent.sig", "message");
    assert(ours.verifyingKey().verify(readFileSync("lent.sig"), message));
  });
}

test("the command gives Algorand's one key, address and signature", () => {
  process.chdir(scratch());
  const words = `${"abandon ".repeat(24)}invest`;
  writeFileSync("words", words);
  lanner("keygen", "--mnemonic-file", "words", "--no-password", "-o", "account");
  const key = keyFromMnemonic(words);
  assert.deepEqual(keyfile.decodeSigningKey(readFileSync("account.key")).toBytes(), key.toBytes());
  assert(lanner("inspect", "account.pub").includes(address(key.verifyingKey())));

  const names = Array.from({ length: 200 }, (_, i) => `message-${i}`);
  for (const name of names) writeFileSync(name, name);
  lanner("sign", "-k", "account.key", ...names);
  for (const name of names) {
    assert.deepEqual(Buffer.from(key.sign(Buffer.from(name))), readFileSync(`${name}.sig`));
  }
});
