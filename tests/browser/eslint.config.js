// Paths here are from the repository's root, where scripts/lint runs.
import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: "error",
            "no-eval": "error",
            "no-var": "error",
            "prefer-const": "error",
            // Names stay text because nothing on the page parses HTML.
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
            ],
        },
    },
    { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
