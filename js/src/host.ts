// What the WebAssembly module calls. None of it may throw: see wasm/src/lib.rs.

let lastFailure: [code: string, message: string];

export function noteFailure(code: string, message: string): void {
  lastFailure = [code, message];
}

export function fillRandom(bytes: Uint8Array<ArrayBuffer>): boolean {
  try {
    crypto.getRandomValues(bytes);
    return true;
  } catch {
    return false;
  }
}

/** An error with one of the library's codes. */
export function failure(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** What a call into the module returned. If that is nothing, it throws the reason. */
export function orThrow<T>(result: T | undefined): T {
  if (result === undefined) throw failure(...lastFailure);
  return result;
}

/** `orThrow` for bytes, which wasm-bindgen has copied to a buffer of their own. */
export const bytesOrThrow = orThrow as (result?: Uint8Array) => Uint8Array<ArrayBuffer>;
