// Which WebAssembly module does the work. `lanner` brings a small one, without key files or
// Algorand's scheme. The entries that need those bring the full one, which then takes over.

import { schemes } from "../build/names.js";
import { common } from "../build/sign/module.js";
import { failure } from "./host.js";
import { releaseAll } from "./prepared.js";

/** Whether the module can hash two messages at once. */
export const hasLanes = true as boolean;

type Module = typeof common;

let current = common;
let importFull: (() => void) | undefined;

/** Every key is prepared again when it is next used, so its handle is the full module's. */
export function takeOver(full: Module): void {
  current = full;
  releaseAll();
}

/** Gives a way to import the full module in the middle of a call. */
export function onDemand(load: () => void): void {
  importFull = load;
}

/** The module for the scheme at this position. */
export function moduleFor(scheme: number): Module {
  if (scheme >= current.schemeCount()) importFull?.();
  if (scheme >= current.schemeCount()) {
    throw failure(
      "unknown-scheme",
      `${schemes[scheme]} loads apart: import "lanner/algorand" first`,
    );
  }
  return current;
}
