import { visit } from "jsonc-parser";
import { LIMITS } from "@/lib/model/limits";
import { syntaxProblem } from "../json";
import { type Element, Unreadable, type ValueBudget } from "./element";

/**
 * Throws `Unreadable`. An object or a list is an element named by its key, and any other value but
 * null is an attribute. Comments and trailing commas pass, as they do with Service Fabric's tools.
 */
export function parseJsonTree(text: string, budget: ValueBudget): Element {
  const top: Element = { name: "", line: 1, attributes: [], children: [], text: "" };
  const open = [top];
  const current = (): Element => open.at(-1) ?? top;
  let key = "";
  const nameFor = (line: number): string => {
    budget.spend(line);
    const name = key;
    key = "";
    return name;
  };
  const begin = (_offset: number, _length: number, linesAbove: number): void => {
    const line = linesAbove + 1;
    const element: Element = { name: nameFor(line), line, attributes: [], children: [], text: "" };
    current().children.push(element);
    if (open.push(element) <= LIMITS.jsonDepth + 1) return;
    throw new Unreadable(`This is past the limit of ${LIMITS.jsonDepth} levels of JSON`, line);
  };
  const end = (): void => void open.pop();

  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty: (property) => void (key = property),
      onLiteralValue(value: unknown, _offset, _length, linesAbove) {
        const line = linesAbove + 1;
        const name = nameFor(line);
        if (value !== null) current().attributes.push({ name, value: String(value), line });
      },
      onError(code, _offset, _length, linesAbove) {
        throw new Unreadable(syntaxProblem(code), linesAbove + 1);
      },
    },
    { allowTrailingComma: true },
  );
  return top.children[0] ?? top;
}
