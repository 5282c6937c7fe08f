// A key lives in JavaScript as its raw bytes. The module holds the prepared form of the latest few.
//
// An engine runs finalisers only between tasks. If each key kept memory in the module until then,
// one long loop that makes keys would exhaust it.

import { orThrow } from "./host.js";

const CAPACITY = 128;

/** Those that hold something in the module, the oldest first. */
const holders = new Set<Prepared<{ free(): void }>>();

export function releaseAll(): void {
  for (const holder of holders) holder.release();
}

export class Prepared<Handle extends { free(): void }> {
  readonly raw: Uint8Array;
  readonly #load: (raw: Uint8Array) => Handle | undefined;
  #handle: Handle | undefined;

  constructor(raw: Uint8Array, load: (raw: Uint8Array) => Handle | undefined, handle?: Handle) {
    this.raw = raw;
    this.#load = load;
    this.#hold(handle ?? orThrow(load(raw)));
  }

  /** Use it at once: preparing another key may free it. */
  get handle(): Handle {
    return this.#handle ?? this.#hold(orThrow(this.#load(this.raw)));
  }

  /** Frees the prepared form. */
  release(): void {
    holders.delete(this);
    this.#handle?.free();
    this.#handle = undefined;
  }

  #hold(handle: Handle): Handle {
    if (holders.size === CAPACITY) holders.values().next().value?.release();
    holders.add(this);
    return (this.#handle = handle);
  }
}
