import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

/** Each folder of src/ imports only from those before it. */
const LAYERS = [
  "core",
  "graph",
  "models",
  "formats",
  "stats",
  "engine",
  "structure",
  "methods",
  "planner",
  "observables",
  "tasks",
  "analysis",
  "files",
];
const FRONT_ENDS = ["cli", "web"];

const forbid = (folder: string, others: string[], message: string) => ({
  files: [`src/${folder}/**`],
  rules: {
    "no-restricted-imports": [
      "error",
      { patterns: [{ regex: `^(\\.\\./)+(${others.join("|")})/`, message }] },
    ],
  } as const satisfies Record<string, ["error", object]>,
});

export default defineConfig(
  { ignores: ["build", "dist"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      "@typescript-eslint/no-non-null-assertion": "off",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      // AssemblyScript has no `import type`, and folds constant conditions at compile time.
      "no-constant-condition": ["error", { checkLoops: "none" }],
    },
  },
  {
    files: ["src/**", "assembly/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    // An assertion whose promise is dropped cannot fail, and fc.assert returns one even for a synchronous property.
    files: ["src/**/*.ts", "test/**/*.ts", "bench/**/*.ts", "examples/**/*.ts"],
    languageOptions: { parserOptions: { project: "tools/tsconfig.lint.json" } },
    rules: { "@typescript-eslint/no-floating-promises": "error" },
  },
  {
    files: ["assembly/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(UpdateExpression > .argument, AssignmentExpression[operator!='='] > .left) :matches(UpdateExpression, AssignmentExpression, CallExpression)",
          message: "asc evaluates the target of a compound assignment twice: compute its index first.",
        },
        {
          selector:
            "TSAsExpression[typeAnnotation.typeName.name=/^[iu]64$/] > TSAsExpression[typeAnnotation.typeName.name='u32']",
          message: "asc miscompiles the unsigned widening of a loaded i32: widen with its sign, and correct.",
        },
      ],
    },
  },
  { files: ["test/browser/app/**"], languageOptions: { globals: { URL: "readonly", Worker: "readonly" } } },
  LAYERS.map((layer, index) =>
    forbid(layer, [...LAYERS.slice(index + 1), ...FRONT_ENDS], "A folder imports only from earlier layers."),
  ),
  FRONT_ENDS.map((folder) => forbid(folder, [...LAYERS, "assembly"], "Front ends use the public API only.")),
);
