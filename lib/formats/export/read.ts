/** An exported cluster back to its records. The file is not trusted: the first fault is refused, with its path. */
import { z } from "zod";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import type { Steps } from "@/lib/model/steps";
import { requireSmallRecord } from "../json";
import { quoted } from "../report";
import { locatedAt, requireThat, requireWithin } from "./fault";
import { checkRole, reservationCheck } from "./policy";
import * as schemas from "./schema";
import { checkSpec, TaskReader } from "./tasks";

const list = z.custom<unknown[]>(Array.isArray, "This must be a list");

/** The records are then validated one by one, so that a long file can be paced. */
const envelopeSchema = schemas.exportSchema.extend({
  cluster: z.unknown(),
  nodes: list,
  roles: list,
  reservations: list,
  workloads: list,
  specs: list,
  tasks: list,
});

function readEnvelope(document: unknown): z.output<typeof envelopeSchema> {
  const { FORMAT, VERSION } = schemas;
  const { format, version } = Object(document) as Record<string, unknown>;
  const expected = `This is JSON, but not an exported cluster, whose "format" is "${FORMAT}"`;
  requireThat(format === FORMAT, "", expected);
  if (typeof version === "number") {
    const newer = `The file is of version ${version}, and this server reads version ${VERSION}`;
    requireThat(version <= VERSION, "version", `${newer}. Upgrade the server`);
  }
  return parseOrRefuse(envelopeSchema, document);
}

function readRecord<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  requireSmallRecord(input);
  return parseOrRefuse(schema, input);
}

function* visit<Item>(
  name: string,
  items: readonly Item[],
  take: (item: Item) => void,
): Steps<void> {
  for (const [at, item] of items.entries()) {
    locatedAt(`${name}[${at}]`, () => take(item));
    yield;
  }
}

export function* readExport(document: unknown): Steps<schemas.ExportedRecords> {
  const file = readEnvelope(document);

  function* table<Key extends string, Value extends Readonly<Record<Key, string>>>(
    name: "nodes" | "roles" | "reservations" | "workloads",
    schema: z.ZodType<Value>,
    key: Key,
    check?: (record: Value) => void,
  ): Steps<Map<string, Value>> {
    requireWithin(file[name].length, LIMITS[name], `${name} in a cluster`, name);
    const records = new Map<string, Value>();
    yield* visit(name, file[name], (input) => {
      const record = readRecord(schema, input);
      requireThat(!records.has(record[key]), key, `${quoted(record[key])} comes twice`);
      check?.(record);
      records.set(record[key], record);
    });
    return records;
  }

  const cluster = locatedAt("cluster", () => readRecord(schemas.clusterSchema, file.cluster));
  const { lastReservation, lastSubmission, mode, mirror } = cluster;
  const agrees = (mode === "observed") === (mirror !== undefined);
  requireThat(agrees, "cluster.mirror", "An observed cluster has this, and no other");
  const nodes = yield* table("nodes", schemas.nodeSchema, "name");
  const roles = yield* table("roles", schemas.roleSchema, "path", checkRole);
  const check = reservationCheck(nodes, lastReservation);
  const reservations = yield* table("reservations", schemas.reservationSchema, "id", check);
  const workloads = yield* table("workloads", schemas.workloadSchema, "name");

  const specs: z.output<typeof schemas.specSchema>[] = [];
  yield* visit("specs", file.specs, (input) => {
    const spec = readRecord(schemas.specSchema, input);
    checkSpec(spec);
    specs.push(spec);
  });
  const reader = new TaskReader({ lastSubmission, nodes, reservations, workloads, specs });
  yield* visit("tasks", file.tasks, (input) => reader.add(readRecord(schemas.runSchema, input)));
  yield* visit("workloads", [...workloads.values()], (workload) => reader.checkCount(workload));

  return {
    cluster,
    nodes: [...nodes.values()],
    roles: [...roles.values()],
    reservations: [...reservations.values()],
    workloads: [...workloads.values()],
    tasks: reader.tasks,
  };
}
