// Values that are freed or wiped as soon as they have been used.

import { whole } from "./arguments.js";
import { orThrow } from "./host.js";
import type { Bytes } from "./types.js";

export function useOnce<Handle extends { free(): void }, T>(
  result: Handle | undefined,
  work: (handle: Handle) => T,
): T {
  const handle = orThrow(result);
  try {
    return work(handle);
  } finally {
    handle.free();
  }
}

/** Runs `work` on bytes, or on text as UTF-8. Too many bytes are an error with this code. */
export function withText<T>(
  value: string | Bytes,
  name: string,
  code: string,
  work: (bytes: Uint8Array) => T,
): T {
  if (typeof value !== "string") return work(whole(value, name, code));
  const bytes = new TextEncoder().encode(value);
  try {
    return work(whole(bytes, name, code));
  } finally {
    bytes.fill(0);
  }
}
