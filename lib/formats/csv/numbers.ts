/** Numbers as spreadsheets write them, with either decimal mark and with grouped thousands. */
import type { Parsed } from "@/lib/model/refusal";
import { quoted } from "../report";
import type { DecimalMark } from "./types";

const LONGEST_NUMBER = 64;
const FULL_WIDTH = /[\uFF01-\uFF5E]/g;
const NUMBER = /^([+\-−]?)([.,]?\d(?:[\d.,'’ ]*\d)?\.?)(e[+-]?\d+)?\s*(\D*)$/i;

/** Thousands come in threes, or as in India in twos before the last three. */
function shape(group: string, mark: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?<group>[${group}'’ ])(?:(?:\\d{3}\\k<group>)*|(?:\\d{2}\\k<group>)+)\\d{3}`;
  return new RegExp(`^(?<whole>\\d*|${grouped})(?:[${mark}](?<fraction>\\d*))?$`);
}

const SHAPES: Record<DecimalMark, RegExp> = { point: shape(",", "."), comma: shape(".", ",") };

function plainDigits(digits: string, mark: DecimalMark): string | undefined {
  const parts = SHAPES[mark].exec(digits)?.groups;
  if (!parts) return undefined;
  return (parts.whole?.replace(/\D/g, "") || "0") + (parts.fraction ? `.${parts.fraction}` : "");
}

export interface WrittenNumber {
  /** The number in plain form under each decimal mark that can read it. */
  readonly point: string | undefined;
  readonly comma: string | undefined;
  readonly unit: string;
}

export function splitNumber(text: string): WrittenNumber | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const match = NUMBER.exec(text.replace(FULL_WIDTH, (character) => character.normalize("NFKC")));
  if (!match) return undefined;
  const [, sign = "", digits = "", exponent = "", unit = ""] = match;
  const under = (mark: DecimalMark): string | undefined => {
    const plain = plainDigits(digits, mark);
    return plain && `${sign === "" || sign === "+" ? "" : "-"}${plain}${exponent}`;
  };
  return { point: under("point"), comma: under("comma"), unit };
}

/** The decimal mark that the text proves, as "0,5" and "1.234.567" prove a comma. */
export function markShownBy(text: string): DecimalMark | undefined {
  if (!/[.,]/.test(text)) return undefined;
  const { point, comma } = splitNumber(text) ?? {};
  return point && !comma ? "point" : comma && !point ? "comma" : undefined;
}

export interface PlainNumber {
  readonly digits: string;
  readonly unit: string;
}

/** With no `mark`, a number is read only if that makes no difference. */
export function parseNumber(text: string, mark: DecimalMark | undefined): Parsed<PlainNumber> {
  if (/^\d{1,20}$/.test(text)) return { ok: true, value: { digits: text, unit: "" } };
  const { point, comma, unit = "" } = splitNumber(text) ?? {};
  const either = point ?? comma;
  if (either === undefined) return { ok: false, problem: `${quoted(text)} is not a number` };
  if (!mark && point && comma && point !== comma) {
    const [small, large] = [Number(point), Number(comma)].sort((left, right) => left - right);
    return {
      ok: false,
      problem: `${quoted(text)} is ambiguous: it could be ${large} or ${small}. Write it without a thousands separator, or set the option decimal to point or comma`,
    };
  }
  const digits = mark ? { point, comma }[mark] : either;
  if (digits !== undefined) return { ok: true, value: { digits, unit } };
  return { ok: false, problem: `${quoted(text)} is not a number with a decimal ${mark}` };
}
