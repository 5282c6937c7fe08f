// noble's half of the exchange, in the current directory: it verifies Lanner's signature, signs
// with Lanner's raw key, and makes a key and a signature of its own.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import * as variants from "@noble/post-quantum/falcon.js";

const falcon = variants[process.argv[2]];
const read = (name) => new Uint8Array(readFileSync(name));
const message = read("message");

assert(falcon.verify(read("message.sig"), message, read("lanner.pub")));
assert(!falcon.verify(read("message.sig"), read("other"), read("lanner.pub")));
assert.deepEqual(falcon.getPublicKey(read("lanner.key")), read("lanner.pub"));
writeFileSync("borrowed.sig", falcon.sign(message, read("lanner.key")));

const { secretKey, publicKey } = falcon.keygen();
writeFileSync("peer.key", secretKey);
writeFileSync("peer.pub", publicKey);
writeFileSync("peer.sig", falcon.sign(message, secretKey));
