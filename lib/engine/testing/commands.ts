/** Short ways to write commands. A size such as "2/1024" is 2 cores and 1024 MiB. */
import type { CommandInput } from "@/lib/model/commands";

type Fields<Type> = Partial<Omit<Extract<CommandInput, { type: Type }>, "type">>;

export type Size = string | Record<string, number | string>;

/** Either half may be left out: "2" is CPU alone and "/1024" is memory alone. */
export function size(written: Size) {
  if (typeof written !== "string") return written;
  const [cpu, memory] = written.split("/");
  return { ...(cpu && { cpu }), ...(memory && { memory }) };
}

export const ports = (begin: number, end = begin) => [{ begin, end }];

export function node(name: string, capacity: Size, more: Fields<"putNode"> = {}): CommandInput {
  return { type: "putNode", name, capacity: size(capacity), ...more };
}

/** Named n1, n2 and so on. */
export const nodes = (count: number, capacity: Size) =>
  Array.from({ length: count }, (_, at) => node(`n${at + 1}`, capacity));

export function nodeState(node: string, state: Fields<"setNodeState">["state"] & {}): CommandInput {
  return { type: "setNodeState", node, state };
}

export function workload(name: string, fields: Fields<"putWorkload"> = {}): CommandInput {
  return { type: "putWorkload", name, ...fields };
}

/** A workload named after its role. */
export function work(role: string, requests: Size, replicas = 1, more: Fields<"putWorkload"> = {}) {
  return workload(role, { role, requests: size(requests), replicas, ...more });
}

export function scale(workload: string, replicas: number | "everyNode"): CommandInput {
  return { type: "scaleWorkload", workload, replicas };
}

export function finish(workload: string, index: number): CommandInput {
  return { type: "finishTask", workload, index };
}

export const remove = (workload: string): CommandInput => ({ type: "removeWorkload", workload });

export function guarantee(
  role: string,
  amounts: Size,
  more: Fields<"setQuota"> = {},
): CommandInput {
  return { type: "setQuota", role, guarantee: size(amounts), ...more };
}

export function limit(role: string, amounts: Size, more: Fields<"setQuota"> = {}): CommandInput {
  return { type: "setQuota", role, limit: size(amounts), ...more };
}

/** The guarantee and the limit alike. */
export const quota = (role: string, amounts: Size, more: Fields<"setQuota"> = {}) =>
  guarantee(role, amounts, { limit: size(amounts), ...more });

export function weight(role: string, weight: number | null): CommandInput {
  return { type: "setWeight", role, weight };
}

export function reserve(
  node: string,
  role: string,
  amounts: Size,
  more: Fields<"reserve"> = {},
): CommandInput {
  return { type: "reserve", node, role, resources: size(amounts), ...more };
}

export function amend(id: string, fields: Fields<"updateReservation">): CommandInput {
  return { type: "updateReservation", id, ...fields };
}

export function release(id: string, fields: Fields<"unreserve"> = {}): CommandInput {
  return { type: "unreserve", id, ...fields };
}

export function settings(settings: Fields<"updateSettings">["settings"] & {}): CommandInput {
  return { type: "updateSettings", settings };
}
