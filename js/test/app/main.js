// What Vite builds: a page that verifies its own signature and a worker's.

import { SigningKey } from "lanner";
import { VerifyingKey } from "lanner/verify";

const data = new TextEncoder().encode("release 1.4");
const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
worker.postMessage(data);
worker.onmessage = ({ data: { raw, scheme, signature } }) => {
  const key = VerifyingKey.fromBytes(raw, scheme);
  const own = SigningKey.generate();
  if (!own.verifyingKey().verify(own.sign(data), data)) throw new Error("refused");
  document.title = `${key.verify(signature, data)} ${key.verify(signature, data.subarray(1))}`;
};
