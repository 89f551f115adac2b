/** The ways people write the values that come from a fixed list. */
import {
  NODE_STATES,
  type NodeState,
  RESERVATION_KINDS,
  type ReservationKind,
  type Separation,
  SEPARATIONS,
} from "@/lib/model/records";
import type { Parsed } from "@/lib/model/refusal";
import { quoted } from "../report";
import { type Field, squash } from "./field-headers";

const STATE_WORDS: Record<NodeState, RegExp> = {
  active: /^(active|up|ready|online)$/,
  cordoned: /^(cordoned|unschedulable|(ready)?schedulingdisabled)$/,
  drained: /^(drained|draining)$/,
  down: /^(down|offline|notready)$/,
};

export function parseState(text: string): Parsed<NodeState> {
  const word = squash(text);
  const value = NODE_STATES.find((state) => STATE_WORDS[state].test(word));
  if (value) return { ok: true, value };
  const fix = `Write one of ${NODE_STATES.join(", ")}, or start the header with "label:"`;
  return { ok: false, problem: `${quoted(text)} is not a node's state. ${fix}` };
}

export function parseReservationKind(text: string): Parsed<ReservationKind> {
  const value = RESERVATION_KINDS.find((kind) => kind === text.toLowerCase());
  if (value) return { ok: true, value };
  return { ok: false, problem: `${quoted(text)} is not ${RESERVATION_KINDS.join(" or ")}` };
}

export function parseSeparation(text: string): Parsed<Separation> {
  const value = SEPARATIONS.find((one) => [one, one.slice(0, -1)].includes(text.toLowerCase()));
  if (value) return { ok: true, value };
  return { ok: false, problem: `${quoted(text)} is not ${SEPARATIONS.join(" or ")}` };
}

/** The parser of a list, for which "none" is no item's name. */
export function unlessNone<Item>(
  parse: (text: string) => Parsed<Item[]>,
): (text: string) => Parsed<Item[]> {
  return (text) => parse(/^(none|no|false)$/i.test(text) ? "" : text);
}

/** Whether a cell could be of this field, for the fields that have a fixed list or form of values. */
export function suitsField(field: Field, text: string): boolean {
  if (field === "state") return parseState(text).ok;
  if (field === "ports") return /\d\s*[-–]\s*\d/.test(text);
  if (field === "labels") return text.includes("=");
  return field !== "kind" || parseReservationKind(text).ok;
}

export function meansEveryNode(text: string): boolean {
  return /^(every|each|per|all)[ _-]?nodes?$/i.test(text);
}

export function meansUnlimited(text: string): boolean {
  return /^(unlimited|uncapped|no limit|inf|infinite|infinity|∞)$/i.test(text);
}

/** What exports and typists put in a cell that has no value. */
export function meansEmpty(text: string): boolean {
  return text.length < 7 && /^(-{1,2}|[–—]|[Nn]\/[Aa]|null|NULL|NaN|<none>|\\N)$/.test(text);
}
