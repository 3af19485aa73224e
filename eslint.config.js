import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

// The oldest browsers in `package.json` have ES2023, which `tsconfig.json` holds the scripts to as well.
export default [
  { ignores: [".venv/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser, ecmaVersion: 2023 } },
  { files: ["web/**/*.js"], ...compat.configs["flat/recommended"], settings: { lintAllEsApis: true } },
  { files: ["web/**/too_old.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];
