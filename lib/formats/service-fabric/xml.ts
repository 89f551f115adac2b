import { SaxesParser } from "saxes";
import { LIMITS } from "@/lib/model/limits";
import type { Steps } from "@/lib/model/steps";
import { quoted, shortened } from "../report";
import { type Attribute, type Element, Unreadable, type ValueBudget } from "./element";

const NAMESPACE = "http://schemas.microsoft.com/2011/01/fabric";
const CHARACTERS_PER_STEP = 32 * 1024;

/** The text is decoded already, so its declaration has nothing to add. Pasting often displaces it. */
function withoutDeclaration(text: string): string {
  return text.replace(/<\?xml\s[^<>]*\?>/, (declaration) => declaration.replace(/[^\n]/g, ""));
}

/** Throws `Unreadable`. Names lose their prefixes, and attributes of other namespaces are left out. */
export function* parseXml(source: string, budget: ValueBudget): Steps<Element> {
  const parser = new SaxesParser({ xmlns: true });
  const top: Element = { name: "", line: 1, attributes: [], children: [], text: "" };
  const open = [top];
  const current = (): Element => open.at(-1) ?? top;
  let line = 1;
  let attributes: Attribute[] = [];
  let closed = top;

  parser.on("error", ({ message }) => {
    const cause = message.replace(/^\d+:\d+: |\.$/g, "");
    const unclosed = `<${shortened(closed.name)}> of line ${closed.line} is not closed`;
    const told = cause === "unexpected close tag" ? unclosed : shortened(cause, 200);
    throw new Unreadable(`This is not well-formed XML: ${told}`, parser.line);
  });
  parser.on("doctype", () => {
    const message = "A DOCTYPE is not allowed, nor the entities that it declares. Remove it";
    throw new Unreadable(message, parser.line);
  });
  parser.on("opentagstart", () => {
    // The parser has read one character past the name, which may have been a line's end.
    [line, attributes] = [parser.line - (parser.column === 0 ? 1 : 0), []];
    budget.spend(line);
    if (open.length <= LIMITS.xmlDepth) return;
    throw new Unreadable(`This is past the limit of ${LIMITS.xmlDepth} levels of XML`, line);
  });
  parser.on("attribute", ({ name, prefix, value }) => {
    budget.spend(line);
    if (!prefix && name !== "xmlns") attributes.push({ name, value, line: parser.line });
  });
  parser.on("opentag", ({ local, uri }) => {
    if (current() === top && uri !== "" && uri.replace(/^https/, "http") !== NAMESPACE) {
      throw new Unreadable(`xmlns is ${quoted(uri)}, where Service Fabric's is ${NAMESPACE}`, line);
    }
    const element: Element = { name: local, line, attributes, children: [], text: "" };
    current().children.push(element);
    open.push(element);
  });
  parser.on("closetag", () => (closed = open.pop() ?? top));
  parser.on("text", (text) => (current().text += text));
  parser.on("cdata", (text) => (current().text += text));

  const text = withoutDeclaration(source);
  for (let at = 0; at < text.length; at += CHARACTERS_PER_STEP) {
    parser.write(text.slice(at, at + CHARACTERS_PER_STEP));
    yield;
  }
  parser.close();
  return top.children[0] ?? top;
}
