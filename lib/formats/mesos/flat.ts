/** The older endpoints' amounts: `{"cpus": 4, "mem": 512, "ports": "[1-21, 23-50]"}`. */
import { z } from "zod";
import { type Limits, UNLIMITED } from "@/lib/model/amounts";
import { fromMesosName, toMesosPrecision } from "@/lib/model/mesos-names";
import { NO_PORTS, parsePorts } from "@/lib/model/ports";
import { parseQuantity } from "@/lib/model/quantity";
import type { Parsed } from "@/lib/model/refusal";
import { resourceNameProblem } from "@/lib/model/resources";
import { double } from "./protobuf";
import type { Resources } from "./reported";

/** Undefined for a name that has no place here. */
function ourName(name: string): string | undefined {
  const ours = name.endsWith("_revocable") ? undefined : fromMesosName(name);
  return ours === undefined || resourceNameProblem(ours) ? undefined : ours;
}

function parseScalar(resource: string, value: number): Parsed<number> {
  return parseQuantity(resource, toMesosPrecision(value));
}

/** Keeps zeros, which in a quota are not the same as nothing. */
export const flatWithZeros = z
  .record(z.string(), z.unknown())
  .transform((flat, context): Resources => {
    const resources: Record<string, number> = {};
    const skipped: string[] = [];
    let ports = NO_PORTS;
    for (const [name, written] of Object.entries(flat)) {
      const refuse = (message: string): void =>
        context.addIssue({ code: "custom", path: [name], message });
      const isList = typeof written === "string" && /^\s*[[{]/.test(written);
      const ours = ourName(name);
      if (name === "ports") {
        // `/roles` gives only a count of them.
        const read = typeof written === "string" ? parsePorts(written) : undefined;
        if (read?.ok) ports = read.value;
        else if (read) refuse(read.problem);
      } else if (isList || ours === undefined) {
        if (written !== 0) skipped.push(name);
      } else if (written !== null) {
        const number = typeof written === "number" ? written : double.safeParse(written).data;
        const read = number === undefined ? undefined : parseScalar(ours, number);
        if (read?.ok) resources[ours] = read.value;
        else refuse(read?.problem ?? "This must be a number");
      }
    }
    return { resources, ports, skipped };
  });

export const flat = flatWithZeros.transform((read): Resources => ({
  ...read,
  resources: Object.fromEntries(Object.entries(read.resources).filter(([, amount]) => amount > 0)),
}));

const limit = z.union([z.literal("Infinity"), double]);

/** A task's, in either API's form. */
export const taskLimits = z
  .record(
    z.string(),
    z.union(
      [limit, z.object({ value: limit }).transform(({ value }) => value)],
      'A limit is a number, or "Infinity"',
    ),
  )
  .transform((written, context): Limits => {
    const limits: Record<string, number | typeof UNLIMITED> = {};
    for (const [name, value] of Object.entries(written)) {
      const ours = ourName(name);
      if (ours === undefined) continue;
      const read = value === "Infinity" ? undefined : parseScalar(ours, value);
      if (read?.ok === false)
        context.addIssue({ code: "custom", path: [name], message: read.problem });
      else limits[ours] = read?.value ?? UNLIMITED;
    }
    return limits;
  });
