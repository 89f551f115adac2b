/** Marathon's apps, groups and pods to the commands that make a cluster run them. See docs/mesos.md. */
import { nameField, roleField } from "@/lib/model/fields";
import type { MarathonReading } from "@/lib/model/readings";
import type { WorkloadRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { commandFrom, restates, Tallies } from "../commands";
import type { SourcedCommand } from "../csv/types";
import { type JsonDocument, readValue } from "../documents";
import { Omissions } from "../omissions";
import { type Contents, contentsOf } from "./services";
import { listUnread } from "./unread";
import { workloadOf } from "./workload";

export interface MarathonOptions {
  readonly role?: string;
  readonly scheduler?: string;
  readonly removeMissing?: boolean;
}

const ROOT_MARATHON = "marathon";

/** Faults go to each document's report. */
export function* readMarathon(
  documents: readonly [JsonDocument, ...JsonDocument[]],
  options: MarathonOptions,
  existing: readonly WorkloadRecord[],
): Steps<{ commands: SourcedCommand[]; reading: MarathonReading }> {
  const [first] = documents;
  const role = readValue(roleField.optional(), options.role, "The option role", first.report);
  const scheduler =
    readValue(nameField.optional(), options.scheduler, "The option scheduler", first.report) ??
    ROOT_MARATHON;
  // Each Marathon has ids of its own.
  const prefix = scheduler === ROOT_MARATHON ? "" : scheduler;
  const current = new Map(existing.map((record) => [record.name, record]));
  const seen = new Map<string, string>();
  const reading = { apps: 0, pods: 0, scheduler };
  const tallies = new Tallies();
  const puts: SourcedCommand[] = [];

  // A group may be in one file, and its apps in others.
  const files: [JsonDocument, Contents][] = [];
  for (const document of documents) files.push([document, yield* contentsOf(document)]);
  const enforcing = new Set(files.flatMap(([, contents]) => contents.enforcing));

  for (const [document, { services, unread, isEmpty }] of files) {
    const [omitted, noted] = [new Omissions(), new Omissions()];
    for (const service of services) {
      const { id, definition, report } = service;
      if (seen.has(prefix + id))
        report.error(`${id} comes twice, first in ${seen.get(prefix + id)}`);
      seen.set(prefix + id, document.file);
      reading["containers" in definition ? "pods" : "apps"]++;
      const old = current.get(prefix + id);
      const roles = {
        enforced:
          service.topGroup !== undefined && enforcing.has(service.topGroup)
            ? service.topGroup
            : undefined,
        given: role ?? old?.role,
      };
      const input = workloadOf(service, prefix + id, scheduler, roles, {
        omit: (what) => omitted.add(what, id),
        note: (what) => noted.add(what, id),
      });
      const kept = { tolerations: old?.tolerations?.slice(), upgrading: old?.upgrading };
      const put = commandFrom(
        { ...input, ...kept, hostsScheduler: input.hostsScheduler ?? old?.hostsScheduler },
        service,
      );
      yield;
      if (!put) continue;
      const isSame = restates(put, old);
      tallies.add(isSame ? "unchanged" : old ? "changed" : "added", input.name);
      if (!isSame) puts.push(put);
    }
    if (isEmpty) document.report.warning("This holds no app or pod");
    omitted.tell(document.report.warning, "service");
    noted.tell(document.report.info, "service");
    listUnread(unread, document.report);
  }

  const missing = existing
    .filter(
      (one) =>
        one.scheduler === scheduler && one.name.startsWith(`${prefix}/`) && !seen.has(one.name),
    )
    .map(({ name }) => name)
    .sort();
  const removals = missing.flatMap((workload) => {
    tallies.add("missing", workload);
    return (
      (options.removeMissing && commandFrom({ type: "removeWorkload", workload }, first)) || []
    );
  });
  return { commands: [...removals, ...puts], reading: { ...reading, workloads: tallies.counts } };
}
