import assert from "node:assert/strict";
import { describe, test } from "node:test";

import * as lanner from "lanner";
import * as verifyOnly from "lanner/verify";

import { flipped, seeded, text } from "./support.js";

const { SCHEMES, SigningKey } = lanner;
const key = SigningKey.generate("falcon-1024");
const raw = key.verifyingKey().toBytes();
const messages = [text(""), text("first"), new Uint8Array(200_000), text("last")];
const signatures = key.signBatch(new Set(messages), { form: "padded" });
const options = { scheme: "falcon-1024" };

for (const [entry, { verifyBatch }] of Object.entries({ lanner, verifyOnly })) {
  describe(entry, () => {
    test("one key serves for all rows", () => {
      const swapped = signatures.with(1, signatures[0]);
      for (const keys of [key.verifyingKey(), raw, raw.buffer, raw.subarray(1)]) {
        assert.deepEqual(verifyBatch(keys, swapped, messages, options), [true, false, true, true]);
      }
      assert.deepEqual(verifyBatch(raw, [], [], options), []);
      assert.throws(() => verifyBatch(raw, signatures, messages), { code: "invalid-public-key" });
    });

    test("long messages of any mix of lengths and schemes get their own verdicts", () => {
      const random = seeded("lanes");
      const long = [70_001, 8192, 5, 200_000, 65_536, 65_536, 8191, 9000, 131_073].map(random);
      const signers = SCHEMES.map((scheme) => SigningKey.generate(scheme));
      const batches = signers.map((signer) => signer.signBatch(long));
      const keys = signers.map((signer) => signer.verifyingKey());
      for (const [at, batch] of batches.entries()) {
        assert(batch.every((signature, row) => keys[at].verify(signature, long[row])));
      }
      const mixedKeys = long.map((_, row) => keys[row % keys.length]);
      const mixed = long.map((_, row) => batches[row % keys.length][row]);
      for (const [changed, message] of long.entries()) {
        const given = long.with(changed, flipped(message, 8 * message.length - 1));
        const expected = long.map((_, row) => row !== changed);
        assert.deepEqual(verifyBatch(mixedKeys, mixed, given), expected);
        assert.deepEqual(verifyBatch(keys[0].toBytes(), batches[0], given), expected);
      }
    });

    test("a malformed row fails alone", () => {
      const keys = [raw, raw.subarray(9), raw.subarray(1), new Uint8Array(1 << 25)];
      assert.deepEqual(verifyBatch(keys, signatures, messages, options), [
        true,
        false,
        true,
        false,
      ]);
      const cut = signatures.with(2, new Uint8Array());
      assert.deepEqual(verifyBatch(raw, cut, messages, options), [true, true, false, true]);
    });

    test("schemes may be mixed, and a form insisted on", () => {
      const keys = SCHEMES.map((scheme) => SigningKey.generate(scheme));
      const rows = [
        keys.map((each) => each.verifyingKey()),
        keys.map((each) => each.sign(messages[1])),
        keys.map(() => messages[1]),
      ];
      assert(verifyBatch(...rows).every(Boolean));
      assert.deepEqual(
        verifyBatch(...rows, { form: "compressed" }),
        SCHEMES.map((scheme) => !/^(online|solmae)/.test(scheme)),
      );
    });

    test("the caller's mistakes are errors", () => {
      assert.throws(() => verifyBatch([raw], signatures, messages), { code: "invalid-argument" });
      assert.throws(() => verifyBatch(raw, [], messages), { code: "invalid-argument" });
      assert.throws(() => verifyBatch([raw], [signatures[0]], ["text"]), TypeError);
      assert.throws(() => verifyBatch(["text"], [signatures[0]], [messages[0]]), TypeError);
      assert.throws(() => verifyBatch(key, signatures, messages), TypeError);
      assert.throws(() => verifyBatch(raw, signatures, messages, "falcon-1024"), TypeError);
    });
  });
}
