/** The name under which an application's workloads go. docs/service-fabric.md gives the rule. */
import type { WorkloadRecord } from "@/lib/model/records";
import { quoted, someOf } from "../report";
import { attributeOf, type Document } from "./element";

interface Naming {
  readonly manifest: Document;
  readonly type: string;
  readonly option: string | undefined;
  readonly chosen: Document | null;
  readonly parameterFiles: readonly Document[];
  /** What follows the application in its workloads' names. */
  readonly members: readonly string[];
  readonly existing: ReadonlyMap<string, WorkloadRecord>;
}

function withoutScheme(uri: string | undefined): string | undefined {
  return (
    uri
      ?.trim()
      .replace(/^fabric:\/*/i, "")
      .replace(/\/$/, "") || undefined
  );
}

function instanceIn({ root }: Document): string | undefined {
  return withoutScheme(attributeOf(root, "Name")?.value);
}

export function nameApplication(naming: Naming): string {
  const { manifest, type, chosen, members, existing } = naming;
  const option = withoutScheme(naming.option);
  if (option !== undefined) return option;

  const [only, another] = new Set((chosen ? [chosen] : naming.parameterFiles).map(instanceIn));
  const ofType = type.replace(/(?<=.)Type$/, "");
  const name = (another === undefined ? only : undefined) ?? ofType;
  const holds = (application: string): boolean =>
    members.some((member) => existing.has(`${application}/${member}`));
  if (holds(name)) return name;
  // Visual Studio's `ShopType` gives a real instance, `Shop`. Any other type only stood in for one.
  if (ofType === type && holds(type)) {
    const message = `This updates ${quoted(type)}, which the cluster has under the name of its type. For a second instance, set the option application to ${quoted(name)}`;
    manifest.report.warning(message);
    return type;
  }

  const ending = `/${members[0]}`;
  const twins = [...existing.keys()]
    .flatMap((workload) => (workload.endsWith(ending) ? [workload.slice(0, -ending.length)] : []))
    .filter((other) => members.every((member) => existing.has(`${other}/${member}`)));
  if (twins.length > 0) {
    const message = `${quoted(name)} is a new application, though ${someOf(twins)} has the same services. To update that one, name it in the option application`;
    manifest.report.warning(message);
  }
  return name;
}
