// The full module, which takes over from the small one.

import { PublicKey, common } from "../build/full/module.js";
import { schemePosition, isVerifyingKey } from "./arguments.js";
import { takeOver } from "./modules.js";
import type { VerifyingKey } from "./verifying-key.js";

takeOver(common);

/** The files, in DER, of the public keys that came from one. Their identifiers may be older ones. */
export const publicFiles = new WeakMap<VerifyingKey, Uint8Array>();

/** A handle of the caller's own on a key, which may be one of `lanner/verify`. */
export function loadPublic(key: VerifyingKey): PublicKey | undefined {
  if (!isVerifyingKey(key)) throw new TypeError("the key must be a VerifyingKey");
  return PublicKey.decode(publicFiles.get(key) ?? key.toBytes(), schemePosition(key.scheme));
}
