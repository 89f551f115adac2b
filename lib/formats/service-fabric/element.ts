/** The tree that XML and JSON files are both read into, with the line of everything in it. */
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { FileReport } from "../report";

export interface Attribute {
  readonly name: string;
  readonly value: string;
  readonly line: number;
}

export interface Element {
  readonly name: string;
  readonly line: number;
  readonly attributes: Attribute[];
  readonly children: Element[];
  text: string;
}

export interface Document {
  readonly file: string;
  readonly root: Element;
  readonly report: FileReport;
}

/** Ends the reading of a file that is not well formed, or is past a limit. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** Shared by all the files of an import. */
export class ValueBudget {
  private left: number = LIMITS.manifestValues;

  get isSpent(): boolean {
    return this.left < 0;
  }

  spend(line: number): void {
    if (--this.left >= 0) return;
    const most = formatNumber(LIMITS.manifestValues);
    throw new Unreadable(
      `This is past the limit of ${most} elements and attributes in an import`,
      line,
    );
  }
}

export function sameName(one: string, two: string): boolean {
  return one.toLowerCase() === two.toLowerCase();
}

/** The elements at the end of a path of names, in any case. */
export function elementsAt(from: Element | undefined, ...path: string[]): Element[] {
  return path.reduce(
    (parents, name) =>
      parents.flatMap(({ children }) => children.filter((child) => sameName(child.name, name))),
    from ? [from] : [],
  );
}

export function descendantsOf({ children }: Element): Element[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

export function attributeOf(element: Element | undefined, name: string): Attribute | undefined {
  return element?.attributes.find((attribute) => sameName(attribute.name, name));
}

export function isEmpty({ attributes, children, text }: Element): boolean {
  return attributes.length + children.length === 0 && text.trim() === "";
}

/** Equal for two copies of a file, however each is laid out. */
export function contentOf({ name, attributes, children, text }: Element): string {
  const pairs = attributes.map((one) => JSON.stringify([one.name, one.value])).sort();
  return `${name}(${pairs.join()})${JSON.stringify(text.trim())}[${children.map(contentOf).join()}]`;
}
