import { Prepared } from "./prepared.js";
import type { Handle, Secret } from "./signer.js";

/** @internal A secret that has bytes, from which it can be prepared again. */
export class StoredSecret<Loaded extends Handle> extends Prepared<Loaded> implements Secret {
  use<T>(work: (handle: Handle) => T): T {
    return work(this.handle);
  }

  wipe(): void {
    this.release();
    this.raw.fill(0);
  }
}
