import { SigningKey } from "lanner";
import "lanner/algorand";
import { decodeSigningKey, encodeSigningKey } from "lanner/keyfile";

self.onmessage = async ({ data }) => {
  const key = decodeSigningKey(encodeSigningKey(SigningKey.generate("algorand-falcon-1024"), null));
  const signature = await key.signStream(new Blob([data]));
  self.postMessage({ raw: key.verifyingKey().toBytes(), scheme: key.scheme, signature });
};
