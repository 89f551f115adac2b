import path from "node:path";
import { ROOT } from "./project.js";

/**
 * What each part of the project may import, besides itself. A part that is not listed may import
 * only the model.
 * @type {Record<string, { code: string[], types?: string[] }>}
 */
const MAY_IMPORT = {
  "lib/model": { code: [] },
  "lib/access": { code: ["lib/model", "lib/engine"] },
  "lib/views": { code: ["lib/model", "lib/engine", "lib/access"] },
  "lib/server": {
    code: ["lib/model", "lib/engine", "lib/access", "lib/formats", "lib/store", "lib/views"],
  },
  "lib/cli": { code: ["lib/model", "lib/formats"], types: ["lib/views", "lib/server"] },
  components: { code: ["lib/model", "lib/engine", "lib/access"], types: ["lib/views"] },
  app: { code: ["components", "lib/model", "lib/server", "lib/views"] },
};

/**
 * The command is a client of the API, except where it serves or opens the database.
 * @type {Record<string, string[]>}
 */
const MAY_ALSO_IMPORT = {
  "lib/cli/settings.ts": ["lib/server"],
  "lib/cli/database.ts": ["lib/server", "lib/store"],
};

const TEST_CODE = /(^|\/)testing(\/|$)|\.test(\.tsx?)?$/;
const DATABASE_PACKAGE = /^(@prisma\/|@libsql\/|(prisma|libsql|pg)(\/|$))/;

/**
 * @param {string} file
 * @returns {string} From the project's root, with forward slashes.
 */
function projectPath(file) {
  return path.relative(ROOT, file).replaceAll(path.sep, "/");
}

/**
 * @param {string} file From the project's root.
 * @returns {string}
 */
function partOf(file) {
  if (/^(instrumentation|proxy)\b/.test(file)) return "app";
  return file.split("/", file.startsWith("lib/") ? 2 : 1).join("/");
}

/**
 * @param {string} importer An absolute path.
 * @param {string} specifier
 * @param {boolean} typesOnly
 * @returns {string | undefined}
 */
function problemWith(importer, specifier, typesOnly) {
  const from = partOf(projectPath(importer));
  const isAlias = specifier.startsWith("@/");
  const isOurs = isAlias || specifier.startsWith(".");
  const target = projectPath(
    isAlias ? path.join(ROOT, specifier.slice(2)) : path.resolve(importer, "..", specifier),
  );
  const isDatabase = isOurs
    ? target.startsWith("lib/store/generated")
    : DATABASE_PACKAGE.test(specifier);
  if (isDatabase && from !== "lib/store") return "Only lib/store may import Prisma or a driver.";
  if (!isOurs || target === "package.json") return undefined;
  if (TEST_CODE.test(target)) return "Only tests may import test code.";
  const to = partOf(target);
  const { code, types = [] } = MAY_IMPORT[from] ?? { code: ["lib/model"] };
  if (to === from || code.includes(to)) return undefined;
  if (MAY_ALSO_IMPORT[projectPath(importer)]?.includes(to)) return undefined;
  if (!types.includes(to)) return `${from} may not import ${to}.`;
  return typesOnly ? undefined : `${from} may import ${to} only with \`import type\`.`;
}

/** @typedef {import("eslint").Rule.Node & { importKind?: string, exportKind?: string }} Statement */

/**
 * Judges the file that an import leads to, so that no spelling of its path gets round the rule.
 * @type {import("eslint").Rule.RuleModule}
 */
export const importDirections = {
  meta: { type: "problem", schema: [] },
  create(context) {
    /** @type {(source: import("eslint").Rule.Node & { value: string }) => void} */
    const check = (source) => {
      const statement = /** @type {Statement} */ (source.parent);
      const typesOnly =
        (statement.importKind ?? statement.exportKind) === "type" || /^TS/.test(statement.type);
      const message = problemWith(context.filename, source.value, typesOnly);
      if (message) context.report({ node: source, message });
    };
    return {
      ":matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration, TSImportType) > Literal.source":
        check,
      "ImportExpression > .source:not(Literal)": (/** @type {Statement} */ node) =>
        context.report({
          node,
          message: "Import a plain string, so that its direction can be checked.",
        }),
    };
  },
};
