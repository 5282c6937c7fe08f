// The encodings of a signature. None of these functions needs a key or verifies anything.

import { forms } from "../build/names.js";
import { formPosition, schemePositionOrDefault, signatureToRead, whole } from "./arguments.js";
import { bytesOrThrow, orThrow } from "./host.js";
import { moduleFor } from "./modules.js";
import type { Bytes, Form } from "./types.js";

/** The form of a signature. One that just fills the padded length is called padded. */
export function signatureForm(signature: Bytes, scheme?: string): Form {
  const position = schemePositionOrDefault(scheme);
  return forms[orThrow(moduleFor(position).detect(position, signatureToRead(signature)))] as Form;
}

/** The same signature in another form. */
export function convertSignature(
  signature: Bytes,
  form: Form,
  scheme?: string,
): Uint8Array<ArrayBuffer> {
  const position = schemePositionOrDefault(scheme);
  return bytesOrThrow(
    moduleFor(position).convert(position, signatureToRead(signature), formPosition(form)),
  );
}

/** Joins a Falcon signature and its data into the NIST submission's signed message. */
export function toNist(signature: Bytes, data: Bytes, scheme?: string): Uint8Array<ArrayBuffer> {
  const [position, bytes] = [
    schemePositionOrDefault(scheme),
    whole(data, "data", "invalid-argument"),
  ];
  return bytesOrThrow(moduleFor(position).toNist(position, signatureToRead(signature), bytes));
}

/** Splits a NIST signed message into a compressed signature and its data. Verify them next. */
export function fromNist(
  signed: Bytes,
  scheme?: string,
): { signature: Uint8Array<ArrayBuffer>; data: Uint8Array<ArrayBuffer> } {
  const bytes = whole(signed, "a signed message", "invalid-argument");
  const position = schemePositionOrDefault(scheme);
  const parts = orThrow(moduleFor(position).fromNist(position, bytes));
  const result = { signature: bytesOrThrow(parts.signature), data: bytesOrThrow(parts.message) };
  parts.free();
  return result;
}
