/** Marathon's apps, groups and pods to the commands that make a cluster run them. See docs/mesos.md. */
import type { MarathonReading } from "@/lib/model/readings";
import type { WorkloadRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { commandFrom, Tallies, type SourcedCommand } from "../commands";
import type { JsonDocument } from "../documents";
import { Omissions } from "../omissions";
import { checkOptions } from "../options";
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
  documents: readonly JsonDocument[],
  options: MarathonOptions,
  existing: readonly WorkloadRecord[],
): Steps<{ commands: SourcedCommand[]; reading: MarathonReading }> {
  const [first] = documents;
  const { role, scheduler = ROOT_MARATHON } = options;
  const tallies = new Tallies();
  const reading = { apps: 0, pods: 0, scheduler, workloads: tallies.counts };
  if (!first || !checkOptions({ role, scheduler }, first.report)) return { commands: [], reading };
  // Each Marathon has ids of its own.
  const prefix = scheduler === ROOT_MARATHON ? "" : scheduler;
  const current = new Map(existing.map((record) => [record.name, record]));
  const seen = new Map<string, string>();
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
      if (put && tallies.compare(input.name, put, old)) puts.push(put);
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
  return { commands: [...removals, ...puts], reading };
}
