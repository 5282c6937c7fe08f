// The measurements, which run alike in Node and in a page.

import * as noble from "@noble/post-quantum/falcon.js";
import { createFalcon1024, createFalcon512 } from "@oqs/liboqs-js/sig";

import { SigningKey, VerifyingKey, verifyBatch } from "../dist/index.js";

/** @typedef {Record<string, () => unknown>} Jobs */
/** @typedef {Record<string, Record<string, number>>} Table Milliseconds, by operation and library. */

/** Signatures that each verifier takes in turn, so that no processor learns one by heart. */
const SIGNATURES = 32;
const TURNS = 21;
const message = new Uint8Array(32).fill(7);

/** @type {(sign: () => Uint8Array, verify: (signature: Uint8Array) => unknown) => () => void} */
function verifying(sign, verify) {
  const signatures = Array.from({ length: SIGNATURES }, sign);
  let turn = 0;
  return () => {
    if (!verify(signatures[turn++ % SIGNATURES])) throw new Error("a signature was refused");
  };
}

/**
 * The median, over turns of `span` milliseconds, of the mean time of a call. The jobs take turns,
 * so that all meet the same machine.
 *
 * @type {(jobs: Jobs, span: number, clock: () => number) => Record<string, number>}
 */
function race(jobs, span, clock) {
  /** @type {(job: () => unknown, span: number) => number} */
  function time(job, span) {
    const start = clock();
    for (let calls = 0, more = 1; ; more = Math.min(2 * more, 32)) {
      for (let i = 0; i < more; i++, calls++) job();
      const spent = clock() - start;
      if (spent >= span) return spent / calls;
    }
  }
  const runners = Object.entries(jobs).map(([name, job]) => {
    // Lets the engine's optimising compiler finish.
    time(job, 400);
    return { name, job, times: /** @type {number[]} */ ([]) };
  });
  for (let turn = 0; turn < TURNS; turn++) {
    for (const { job, times } of runners) times.push(time(job, span));
  }
  return Object.fromEntries(
    runners.map(({ name, times }) => [name, times.sort((a, b) => a - b)[TURNS >> 1]]),
  );
}

/** @type {(degree: 512 | 1024, clock?: () => number) => Promise<Table>} */
export async function measure(degree, clock = () => performance.now()) {
  const scheme = `falcon-${String(degree)}`;
  const key = SigningKey.generate(scheme);
  const [raw, publicKey] = [key.toBytes(), key.verifyingKey()];
  const publicRaw = publicKey.toBytes();
  const pure = degree === 512 ? noble.falcon512 : noble.falcon1024;
  const pureKeys = pure.keygen();
  const oqs = await (degree === 512 ? createFalcon512() : createFalcon1024());
  const oqsKeys = oqs.generateKeyPair();

  /** @type {(data: Uint8Array) => Jobs} */
  const signers = (data) => ({
    lanner: () => key.sign(data),
    noble: () => pure.sign(data, pureKeys.secretKey),
    liboqs: () => oqs.sign(data, oqsKeys.secretKey),
  });
  const sign = /** @type {Record<string, () => Uint8Array>} */ (signers(message));
  const verify = {
    lanner: verifying(sign.lanner, (each) => publicKey.verify(each, message)),
    noble: verifying(sign.noble, (each) => pure.verify(each, message, pureKeys.publicKey)),
    liboqs: verifying(sign.liboqs, (each) => oqs.verify(message, each, oqsKeys.publicKey)),
  };
  const messages = Array.from({ length: 128 }, () => message);
  const signatures = key.signBatch(messages);
  const long = Array.from({ length: 8 }, () => new Uint8Array(1 << 17));
  const longSigned = key.signBatch(long);

  /** @type {Record<string, Jobs>} */
  const operations = {
    keygen: {
      lanner: () => {
        SigningKey.generate(scheme).free();
      },
      noble: () => pure.keygen(),
      liboqs: () => oqs.generateKeyPair(),
    },
    sign,
    verify,
    "load the key, and sign": {
      ...sign,
      lanner: () => {
        const loaded = SigningKey.fromBytes(raw, scheme);
        loaded.sign(message);
        loaded.free();
      },
    },
    "load the key, and verify": {
      ...verify,
      lanner: verifying(sign.lanner, (each) =>
        VerifyingKey.fromBytes(publicRaw, scheme).verify(each, message),
      ),
    },
    "verify a batch of 128": { lanner: () => verifyBatch(publicKey, signatures, messages) },
    "verify a batch of 8 of 128 KiB": { lanner: () => verifyBatch(publicKey, longSigned, long) },
    "sign a batch of 8 of 128 KiB": { lanner: () => key.signBatch(long) },
    "sign 1 MiB": signers(new Uint8Array(1 << 20)),
  };
  // The time of one key varies widely, so a turn must hold many to give their mean.
  return Object.fromEntries(
    Object.entries(operations).map(([name, jobs]) => [
      name,
      race(jobs, name === "keygen" ? 300 : 10, clock),
    ]),
  );
}
