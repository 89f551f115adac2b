/** A role exists as soon as it is named, so a slip of the shift key would make a second one. */
import type { ClusterRecords } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { quoted, type Report } from "../report";
import type { SourcedCommand } from "../commands";

function fold(role: string): string {
  return role.normalize("NFKC").toLowerCase().replace(/[.,]$/, "");
}

export function* warnOfSimilarRoles(
  commands: readonly SourcedCommand[],
  existing: ClusterRecords | undefined,
  report: Report,
): Steps<void> {
  const seen = new Set<string>();
  const firstSpellings = new Map<string, string>();
  /** The earlier spelling, the first time that a role turns up which differs from it. */
  const note = (role: string): string | undefined => {
    if (seen.has(role)) return undefined;
    seen.add(role);
    const earlier = firstSpellings.get(fold(role));
    firstSpellings.set(fold(role), earlier ?? role);
    return earlier;
  };

  yield* pace(existing?.roles ?? [], ({ path }) => note(path));
  yield* pace(existing?.reservations ?? [], ({ role }) => note(role));
  yield* pace(existing?.workloads ?? [], ({ role }) => note(role));
  yield* pace(commands, ({ command, file, line }) => {
    const role = "role" in command ? command.role : undefined;
    const earlier = role && note(role);
    if (!role || !earlier) return;
    const message = `${quoted(role)} and ${quoted(earlier)} are spelled nearly alike, but are two roles`;
    report.about(file).warning(message, line);
  });
}
