/** The text of one cell to its value. */
import { UNLIMITED } from "@/lib/model/amounts";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { HIGHEST_PORT, NO_PORTS, parsePorts, type Ports } from "@/lib/model/ports";
import { parseQuantity } from "@/lib/model/quantity";
import { EVERY_NODE } from "@/lib/model/records";
import type { Parsed } from "@/lib/model/refusal";
import { quoted } from "../report";
import type { AmountHeader } from "./amount-headers";
import { parseNumber } from "./numbers";
import type { DecimalMark } from "./types";
import { meansEveryNode, meansUnlimited } from "./words";

/** In stored units. A unit in the cell wins over the header's. */
export function parseAmountCell(
  text: string,
  { side, resource, unit }: AmountHeader,
  mark: DecimalMark | undefined,
): Parsed<number | typeof UNLIMITED> {
  if (meansUnlimited(text)) {
    return side === "limit" || side === "limits"
      ? { ok: true, value: UNLIMITED }
      : { ok: false, problem: `Only a limit can be ${quoted(text)}` };
  }
  const number = parseNumber(text, mark);
  if (!number.ok) return number;
  return parseQuantity(resource, `${number.value.digits} ${number.value.unit || unit}`);
}

export function parsePlainNumber(text: string, mark: DecimalMark | undefined): Parsed<number> {
  const number = parseNumber(text, mark);
  if (!number.ok) return number;
  if (number.value.unit !== "") return { ok: false, problem: `${quoted(text)} is not a number` };
  return { ok: true, value: Number(number.value.digits) };
}

export function parseReplicas(
  text: string,
  mark: DecimalMark | undefined,
): Parsed<number | typeof EVERY_NODE> {
  if (meansEveryNode(text)) return { ok: true, value: EVERY_NODE };
  const count = parsePlainNumber(text, mark);
  if (!count.ok || count.value <= LIMITS.replicas) return count;
  const problem = `${quoted(text)} is past the limit of ${formatNumber(LIMITS.replicas)} replicas`;
  return { ok: false, problem };
}

const GROUPED_PORTS = /^(\d{1,2})[, ](\d{3})(?: ?[-–—] ?\d{1,2}[, ]\d{3})?$/;

export function parsePortsCell(text: string): Parsed<Ports> {
  if (text.toLowerCase() === "none") return { ok: true, value: NO_PORTS };
  // A spreadsheet that groups thousands turns the port 9092 into what reads as two ports.
  const [, thousands, rest = ""] = GROUPED_PORTS.exec(text) ?? [];
  if (thousands && Number(thousands + rest) <= HIGHEST_PORT) {
    const fix = `Write ${thousands}${rest} for one port, or "${thousands}, ${Number(rest)}" for two`;
    return { ok: false, problem: `${quoted(text)} is ambiguous. ${fix}` };
  }
  if (text.length > LIMITS.portRanges * 16) {
    return { ok: false, problem: `Past the limit of ${LIMITS.portRanges} port ranges` };
  }
  // And one that shows decimals turns it into 9092.0 or 9092,00.
  return parsePorts(text.replace(/^(\d+)[.,]0{1,2}$/, "$1"));
}
