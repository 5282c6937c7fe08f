// Checks on what callers pass. Only what has been through here reaches the module.

import { forms, schemes } from "../build/names.js";
import { failure } from "./host.js";
import type { Bytes } from "./types.js";
import type { VerifyingKey } from "./verifying-key.js";

/** The most that the module is given at once of data that can be cut. No signature is this long. */
export const PIECE = 1 << 16;

/** The most that it is given of anything else. */
const WHOLE = 1 << 24;

/** A new view of the same bytes, so that nothing else can change or misstate its length. */
export function view(value: Bytes, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  // Unlike `instanceof`, this knows the buffers of other frames too.
  if (Object.prototype.toString.call(value).endsWith("ArrayBuffer]")) {
    return view(new DataView(value), name);
  }
  const advice = typeof value === "string" ? "; encode a string, as with TextEncoder" : "";
  throw new TypeError(`${name} must be a Uint8Array or another view of bytes${advice}`);
}

/** `view`, for bytes that cannot be cut. Too many are an error with this code. */
export function whole(value: Bytes, name: string, code: string): Uint8Array {
  const bytes = view(value, name);
  if (bytes.length > WHOLE) throw failure(code, `${name} is over 16 MiB`);
  return bytes;
}

/** A signature to convert or write, which is an error if it is malformed. */
export function signatureToRead(value: Bytes): Uint8Array {
  return whole(value, "a signature", "invalid-signature");
}

function position(names: readonly string[], name: string, kind: string, code: string): number {
  if (typeof name !== "string") throw new TypeError(`name a ${kind}: ${names.join(", ")}`);
  const found = names.indexOf(name.toLowerCase());
  if (found < 0) throw failure(code, `unknown ${kind}; the ${kind}s are ${names.join(", ")}`);
  return found;
}

export function schemePosition(name: string): number {
  return position(schemes, name, "scheme", "unknown-scheme");
}

/** `schemePosition`, where the library's first scheme is the default. */
export function schemePositionOrDefault(name?: string): number {
  return name === undefined ? 0 : schemePosition(name);
}

/** The position of a form, or -1 for none. */
export function formPosition(name?: string): number {
  return name === undefined ? -1 : position(forms, name, "form", "form");
}

/** Refuses a bare value in place of options, which would otherwise be ignored. */
export function optionsOf<T extends object>(options?: T): Partial<T> {
  if (options === undefined) return {};
  if (typeof options !== "object") throw new TypeError("options must be an object");
  return options;
}

/** By its shape, because `lanner` and `lanner/verify` each have a class of their own. */
export function isVerifyingKey(value: unknown): value is VerifyingKey {
  return "verifyStream" in Object(value);
}

/** A name that the module is to parse. None that it knows is long. */
export function optionalName(name: string | undefined, kind: string): string | undefined {
  if (name !== undefined && typeof name !== "string") throw new TypeError(`${kind} must be a name`);
  return name?.slice(0, 100);
}
