/** The service packages of an application: each import, with its service manifest and its policies. */
import { LIMITS } from "@/lib/model/limits";
import type { Steps } from "@/lib/model/steps";
import { quoted, shortened, someOf } from "../report";
import {
  attributeOf,
  descendantsOf,
  type Document,
  type Element,
  elementsAt,
  sameName,
} from "./element";
import { anyCase, Fields, Names } from "./fields";
import { type CodePackage, type Governed, memoryOf, UNGOVERNED } from "./governance";
import { CODE_POLICY, PACKAGE_POLICY, readCodePolicy, readPackagePolicy } from "./policies";

export interface ServicePackage extends Governed {
  readonly name: string;
  readonly line: number;
  readonly manifest: Document | undefined;
}

type CodeByName = Map<string, CodePackage>;

function manifestFor(reference: Fields, named: readonly Document[]): Document | undefined {
  const version = reference.text("ServiceManifestVersion");
  const versionOf = ({ root }: Document): string => attributeOf(root, "Version")?.value ?? "";
  const exact = named.filter((one) => versionOf(one) === version);
  const [manifest, other] = exact.length > 0 ? exact : named;
  if (other) {
    const message = `This differs from ${manifest?.file}, which has the same Name. Leave one of them out`;
    other.report.error(message, other.root.line);
  } else if (manifest && version !== undefined && exact.length === 0) {
    const message = `Version is ${quoted(versionOf(manifest))}, and the application imports ${quoted(version)}. It is used all the same`;
    manifest.report.warning(message, manifest.root.line);
  }
  return manifest;
}

function declaredCode({ root, report }: Document): CodeByName {
  const code: CodeByName = new Map();
  const names = new Names("The code package Name", report, anyCase);
  for (const element of elementsAt(root, "CodePackage")) {
    const name = new Fields(element, report).required("Name");
    if (name === undefined || !names.isNew(name, element.line)) continue;
    const inContainer = elementsAt(element, "EntryPoint", "ContainerHost").length > 0;
    code.set(anyCase(name), { name, host: inContainer ? "container" : "process" });
  }
  return code;
}

function codeNamedBy(policies: readonly Fields[]): CodeByName {
  const code: CodeByName = new Map();
  for (const policy of policies) {
    const name = policy.text("CodePackageRef");
    if (name === undefined) continue;
    const one = code.get(anyCase(name)) ?? { name };
    if (sameName(policy.element.name, "ContainerHostPolicies")) one.host = "container";
    code.set(anyCase(name), one);
  }
  return code;
}

function applyCodePolicies(policies: readonly Fields[], code: CodeByName, owner: Fields): void {
  const refs = new Names(
    "A code package has one policy, but CodePackageRef",
    owner.report,
    anyCase,
  );
  const known = someOf([...code.values()].map(({ name }) => name)) || "none";
  const read = policies.map((fields) => ({ fields, policy: readCodePolicy(fields) }));
  const withMemory = read.find(({ policy }) => policy.memory.request > 0);
  for (const { fields, policy } of read) {
    if (withMemory && policy.memory.request === 0) {
      const rule = `all the code package policies of a package set it or none does, and that of line ${withMemory.fields.element.line} does`;
      fields.refuse("MemoryInMB", rule);
    }
    const ref = fields.required("CodePackageRef");
    if (ref === undefined || !refs.isNew(ref, fields.element.line)) continue;
    const target = code.get(anyCase(ref));
    if (target) target.policy = policy;
    else
      fields.refuse(
        "CodePackageRef",
        `must name a code package of the service manifest, which has ${known}`,
      );
  }
}

/** The checks between a package's memory and that of its code packages. */
function checkMemory(governed: Governed, name: string, at: Fields): void {
  const { request, limit } = memoryOf(governed);
  const own = governed.policy.memory;
  const parts = governed.code.map(({ policy }) => policy?.memory.request ?? 0);
  const sum = parts.reduce((total, part) => total + part, 0);
  const { report, element } = at;
  if (limit > 0 && limit < request && !(own.request && own.limit)) {
    const message = `MemoryInMBLimit comes to ${limit} for ${quoted(name)}, but a limit cannot be below its request, and MemoryInMB comes to ${request}`;
    if (own.request || own.limit) report.error(message, element.line);
  } else if (own.request > 0 && sum > own.request) {
    const message = `MemoryInMB adds up to ${sum} over the code packages of ${quoted(name)}, above the package's own ${own.request}, which is what counts`;
    report.warning(message, element.line);
  } else if (sum > 0 && request === 0) {
    const bare = governed.code.filter(({ policy }) => !policy).map((one) => one.name);
    const message = `${quoted(name)} requests no memory, since there is no MemoryInMB for ${someOf(bare)}. Its other code packages stay capped`;
    if (bare.length > 0) report.warning(message, element.line);
  }
}

function readGovernance(fields: Fields, name: string, manifest: Document | undefined): Governed {
  const { element, report } = fields;
  const all = elementsAt(element, "Policies").flatMap(({ children }) => children);
  const policies = all.map((policy) => fields.of(policy));
  const named = (kind: string): Fields[] =>
    policies.filter((one) => sameName(one.element.name, kind));
  const [own, second] = named(PACKAGE_POLICY);
  if (second) {
    const message = `A package has at most one <${PACKAGE_POLICY}>, and there is one on line ${own?.element.line}`;
    report.error(message, second.element.line);
  }
  const policy = own ? readPackagePolicy(own) : UNGOVERNED.policy;
  const code = manifest ? declaredCode(manifest) : codeNamedBy(policies);
  if (Math.max(code.size, named(CODE_POLICY).length) > LIMITS.containers) {
    const message = `${quoted(name)} is past the limit of ${LIMITS.containers} code packages`;
    report.error(message, element.line);
    return UNGOVERNED;
  }
  applyCodePolicies(named(CODE_POLICY), code, fields);
  const governed = { policy, code: [...code.values()] };
  checkMemory(governed, name, own ?? named(CODE_POLICY)[0] ?? fields);
  if (!manifest) {
    const names = someOf(governed.code.map((one) => one.name)) || "none";
    const message = `There is no service manifest for ${quoted(name)}, so its code packages are those that its policies name: ${names}`;
    report.warning(message, element.line);
  }
  return governed;
}

/** A policy that is misspelt or misplaced would otherwise leave its package ungoverned. */
function refuseStrayPolicies({ element: root, report }: Fields): void {
  const placed = new Set<Element>(
    [PACKAGE_POLICY, CODE_POLICY].flatMap((kind) =>
      elementsAt(root, "ServiceManifestImport", "Policies", kind),
    ),
  );
  for (const stray of descendantsOf(root)) {
    if (placed.has(stray) || !/governance/i.test(stray.name)) continue;
    const message = `<${shortened(stray.name)}> cannot be here. The policies are <${PACKAGE_POLICY}> and <${CODE_POLICY}>, in the <Policies> of a <ServiceManifestImport>`;
    report.error(message, stray.line);
  }
}

export function* readPackages(
  application: Fields,
  manifests: readonly Document[],
): Steps<ServicePackage[]> {
  const { element: root, report } = application;
  refuseStrayPolicies(application);
  const unused = new Map<string, Document[]>();
  for (const manifest of manifests) {
    const key = anyCase(new Fields(manifest.root, manifest.report).required("Name") ?? "");
    unused.set(key, [...(unused.get(key) ?? []), manifest]);
  }

  const packages: ServicePackage[] = [];
  const names = new Names("ServiceManifestName", report, anyCase);
  for (const element of elementsAt(root, "ServiceManifestImport")) {
    const [reference] = elementsAt(element, "ServiceManifestRef").map((one) => application.of(one));
    if (!reference)
      report.error("<ServiceManifestImport> needs a <ServiceManifestRef>", element.line);
    const name = reference?.required("ServiceManifestName");
    if (!reference || name === undefined || !names.isNew(name, reference.element.line)) continue;
    const manifest = manifestFor(reference, unused.get(anyCase(name)) ?? []);
    unused.delete(anyCase(name));
    const governed = readGovernance(application.of(element), name, manifest);
    packages.push({ name, line: element.line, manifest, ...governed });
    yield;
  }
  for (const manifest of [...unused.values()].flat()) {
    const message =
      "The application manifest does not import this service manifest, so it is left out";
    manifest.report.warning(message, manifest.root.line);
  }
  return packages;
}
