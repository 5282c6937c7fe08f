// The entry `lanner` in Node, which can import the full module as soon as a call needs it.

import { createRequire } from "node:module";

import { onDemand } from "./modules.js";

export * from "./index.js";

// Before 20.19, Node cannot `require` an ES module.
if (process.features.require_module) {
  onDemand(() => {
    createRequire(import.meta.url)("./algorand.js");
  });
}
