/** An import of files that become the whole of a cluster. */
import { someOf } from "@/lib/formats/report";
import type { Steps } from "@/lib/model/steps";
import { hashOf } from "./digest";
import type { ClusterReader, Importing, Sources, Understood } from "./import-reader";
import { refuseImport } from "./import-refusal";
import { warnOfUnusedOptions } from "./import-sources";
import { replacementWarning } from "./replacement";

export function* understandCluster(
  reader: ClusterReader,
  sources: Sources,
  importing: Importing,
): Steps<Understood> {
  const { base, options, report } = importing;
  const [first = sources[0], ...more] = reader.pick(sources);
  const own: Sources = [first, ...more];
  const note = report.about(first.name);
  const others = sources.filter((source) => !own.includes(source)).map(({ name }) => name);
  if (others.length > 0) note.error(`${reader.alone}. Leave out ${someOf(others)}`);

  const reading = report.failed ? undefined : yield* reader.read(own, importing);
  if (!reading || report.failed) throw refuseImport("invalid", report.diagnostics());
  const isRefresh = reader.platform && reader.platform === base.cluster.mirror?.platform;
  const warning = isRefresh ? undefined : replacementWarning(base, options.replace ?? false);
  if (warning) note.warning(warning);
  warnOfUnusedOptions(options, ["replace", ...reader.options], note);

  const { snapshot, ...plan } = reading;
  const fingerprint = yield* hashOf(own.map(({ bytes }) => bytes));
  return {
    ...plan,
    intent: [fingerprint, ...reader.options.map((name) => options[name])],
    inputs: [],
    replaces: true,
    describe: () => ({ diagnostics: report.diagnostics(), files: [], snapshot }),
  };
}
