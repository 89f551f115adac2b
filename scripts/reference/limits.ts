/** The limits have no schema, so their words are the doc comments of their source. */
import { readFileSync } from "node:fs";
import ts from "typescript";
import { LIMITS } from "@/lib/model/limits";
import { inProject } from "../support/project.js";
import { table } from "./markdown";

const SOURCE = "lib/model/limits.ts";
const KIB = 1024;
const MIB = 1024 * KIB;

function commentOn(declaration: ts.NamedDeclaration): string {
  const words = ts.getTextOfJSDocComment(ts.getJSDocCommentsAndTags(declaration)[0]?.comment);
  if (!words) throw new Error(`Give ${declaration.name?.getText()} a doc comment, in ${SOURCE}.`);
  return words.replace(/\s+/g, " ");
}

function figureOf(name: string): string {
  const value = LIMITS[name as keyof typeof LIMITS];
  if (!/Bytes/.test(name)) return value.toLocaleString("en");
  return value < MIB ? `${value / KIB} KiB` : `${value / MIB} MiB`;
}

function limitsIn(node: ts.Node): ts.PropertyAssignment[] {
  return ts.isPropertyAssignment(node) ? [node] : node.getChildren().flatMap(limitsIn);
}

export function limitsPage(): string[] {
  const text = readFileSync(inProject(SOURCE), "utf8");
  const groups = ts
    .createSourceFile(SOURCE, text, ts.ScriptTarget.Latest, true)
    .statements.filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .filter((group) => limitsIn(group).length > 0);
  return [
    "# Limits",
    "Past a limit of [load](#load) the reply is 429, and past any other 413. The message names the limit, and nothing is applied. [Operations](../operations.md#limits) says how to live with them.",
    ...groups.flatMap((group) => [
      `## ${commentOn(group)}`,
      table(
        ["What", "Limit"],
        limitsIn(group).map((limit) => [commentOn(limit), figureOf(limit.name.getText())]),
      ),
    ]),
  ];
}
