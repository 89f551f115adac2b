/** An element's attributes as checked values. Each fault names its line, attribute, value and rule. */
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { type FileReport, quoted, shortened } from "../report";
import { type Attribute, attributeOf, type Element } from "./element";

export interface Value extends Attribute {
  /** Where it came from, if not from the attribute itself. */
  readonly origin?: string;
}

/** Fills in a parameter. Undefined once it has reported that there is none. */
export type Substitute = (attribute: Attribute) => Value | undefined;

export interface NumberRule {
  readonly decimals?: true;
  readonly accepts: (value: number) => boolean;
  /** Completes "it must be". */
  readonly expected: string;
}

export const MOST_INT32 = 2 ** 31 - 1;
export const MOST_UINT32 = 2 ** 32 - 1;

export function wholeFrom(least: number, most: number = MOST_INT32): NumberRule {
  return {
    accepts: (value) => value >= least && value <= most,
    expected: `a whole number from ${least} to ${formatNumber(most)}`,
  };
}

export function described({ name, value, origin }: Value): string {
  return `${shortened(name)} is ${quoted(value)}${origin ? ` (${origin})` : ""}`;
}

export function refuseValue(value: Value, expected: string, report: FileReport): undefined {
  report.error(`${described(value)}, but must be ${expected}`, value.line);
}

export function numberIn(value: Value, rule: NumberRule, report: FileReport): number | undefined {
  const form = rule.decimals ? /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,2})?$/i : /^[+-]?\d+$/;
  const text = value.value.trim();
  if (form.test(text) && rule.accepts(Number(text))) return Number(text) || 0;
  const hint = rule.decimals && text.includes(",") ? ", with a point for its decimals" : "";
  return refuseValue(value, rule.expected + hint, report);
}

export function flagIn(value: Value, report: FileReport): boolean | undefined {
  const text = value.value.trim().toLowerCase();
  if (text === "true" || text === "false") return text === "true";
  return refuseValue(value, "true or false", report);
}

/** The items, or none once they are refused as too many. */
export function atMost<Item extends { readonly line: number }>(
  items: readonly Item[],
  most: number,
  what: string,
  report: FileReport,
): readonly Item[] {
  const extra = items[most];
  if (extra) report.error(`This is past the limit of ${formatNumber(most)} ${what}`, extra.line);
  return extra ? [] : items;
}

export class Fields {
  private readonly values = new Map<string, Value | undefined>();

  constructor(
    readonly element: Element,
    readonly report: FileReport,
    private readonly substitute: Substitute = (attribute) => attribute,
  ) {}

  /** The same reading, of another element. */
  of(element: Element): Fields {
    return new Fields(element, this.report, this.substitute);
  }

  value(name: string): Value | undefined {
    if (!this.values.has(name)) {
      const attribute = attributeOf(this.element, name);
      this.values.set(name, attribute && this.substitute({ ...attribute, name }));
    }
    return this.values.get(name);
  }

  /** What the element holds between its tags. */
  content(): Value | undefined {
    const { name, text, line } = this.element;
    return this.substitute({ name, value: text.trim(), line });
  }

  text(name: string): string | undefined {
    return this.value(name)?.value.trim() || undefined;
  }

  required(name: string): string | undefined {
    const text = this.text(name);
    if (text !== undefined && text.length > LIMITS.nameLength) {
      return void this.refuse(name, `that is past the limit of ${LIMITS.nameLength} characters`);
    }
    const isReported = attributeOf(this.element, name) && !this.value(name);
    if (text === undefined && !isReported) {
      const owner = this.element.name ? `<${this.element.name}>` : "This entry";
      this.report.error(`${owner} needs a ${name}`, this.element.line);
    }
    return text;
  }

  /** `unset` is for an attribute that is absent. Undefined is one that was refused. */
  number(name: string, rule: NumberRule, unset?: number): number | undefined {
    if (!attributeOf(this.element, name)) return unset ?? void this.required(name);
    const value = this.value(name);
    return value && numberIn(value, rule, this.report);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const value = this.value(name);
    const choice = choices.find((one) => one.toLowerCase() === this.text(name)?.toLowerCase());
    return choice ?? (value && refuseValue(value, choices.join(" or "), this.report));
  }

  /** Refuses an attribute for how it stands to another. */
  refuse(name: string, rule: string): void {
    const value = this.value(name);
    const subject = value ? described(value) : `${name} is not given`;
    this.report.error(`${subject}, but ${rule}`, value?.line ?? this.element.line);
  }
}

/** Finds the second of two things that have one name. */
export class Names {
  private readonly lines = new Map<string, number>();

  constructor(
    private readonly what: string,
    private readonly report: FileReport,
    private readonly keyOf: (name: string) => string = (name) => name,
  ) {}

  isNew(name: string, line: number): boolean {
    const earlier = this.lines.get(this.keyOf(name));
    if (earlier === undefined) this.lines.set(this.keyOf(name), line);
    else {
      const message = `${this.what} ${quoted(name)} is repeated: it is also on line ${earlier}`;
      this.report.error(message, line);
    }
    return earlier === undefined;
  }
}

export function anyCase(name: string): string {
  return name.toLowerCase();
}
