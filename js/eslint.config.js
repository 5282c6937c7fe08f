import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["build", "dist"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.nodeBuiltin } } },
  {
    files: ["src/**", "bench/**/*.js", "example/**/*.js", "scripts/**"],
    ignores: ["**/*.json"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Each kind of signer casts its secret back to the class that it stored.
      "@typescript-eslint/no-unsafe-class-instance-assignment": "off",
    },
  },
);
