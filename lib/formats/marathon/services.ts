/** Finds the apps and pods in a file, each under its whole id. */
import type { Steps } from "@/lib/model/steps";
import { type JsonDocument, membersOf, readValue } from "../documents";
import { requireSmallRecord } from "../json";
import { quoted } from "../report";
import { type App, appSchema, groupSchema, type Pod, podSchema } from "./schemas";

export interface Service extends Pick<JsonDocument, "file" | "report"> {
  /** From the root, such as `/dev/web`. */
  readonly id: string;
  readonly definition: App | Pod;
  /** The names of all its fields, read or not. */
  readonly fields: readonly string[];
  /** That of its top-level group, if the group enforces it. */
  readonly enforcedRole: string | undefined;
}

interface Scope {
  readonly path: readonly string[];
  readonly enforcing: Set<string>;
}

const GROUP_FIELDS = ["apps", "groups", "pods"];
const APP_FIELD = /^(cmd|args|container|cpus|mem|instances)$/i;

function kindOf(value: unknown): "group" | "pod" | "app" | undefined {
  const fields = Object.keys(membersOf(value));
  if (fields.some((field) => GROUP_FIELDS.includes(field))) return "group";
  if (!fields.some((field) => /^id$/i.test(field))) return undefined;
  if (fields.includes("containers") || fields.includes("spec")) return "pod";
  return fields.some((field) => APP_FIELD.test(field)) ? "app" : undefined;
}

/** A file holds one thing, a list of them, or the reply `{app}`. */
function topsOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [membersOf(value).app ?? value];
}

export function isMarathon({ value }: JsonDocument): boolean {
  return kindOf(topsOf(value)[0]) !== undefined;
}

function resolve(id: string, { path }: Scope): string[] {
  const resolved = id.startsWith("/") ? [] : [...path];
  for (const segment of id.trim().split("/")) {
    if (segment === "..") resolved.pop();
    else if (segment !== "" && segment !== ".") resolved.push(segment);
  }
  return resolved;
}

export function* servicesIn({ file, report, value }: JsonDocument): Steps<Service[]> {
  const services: Service[] = [];

  function* visit(
    written: unknown,
    kind: ReturnType<typeof kindOf>,
    at: string,
    scope: Scope,
  ): Steps<void> {
    yield;
    if (kind === "group") {
      const group = readValue(groupSchema, written, at, report);
      if (!group) return;
      const path = resolve(group.id ?? "", scope);
      if (group.enforceRole && path.length === 1) scope.enforcing.add(path.join());
      else if (group.enforceRole)
        report.warning(`enforceRole counts only on a top-level group, not on /${path.join("/")}`);
      for (const member of ["app", "pod", "group"] as const) {
        for (const [index, child] of group[`${member}s`].entries()) {
          yield* visit(child, member, `${at}${at && "."}${member}s[${index}]`, { ...scope, path });
        }
      }
      return;
    }
    // A listing wraps a pod in its status, and adds an app's tasks.
    const members = { ...membersOf(membersOf(written).spec ?? written), tasks: undefined };
    requireSmallRecord(members, { field: at });
    const { id } = membersOf(members);
    const place = typeof id === "string" ? `The ${kind ?? "app"} ${quoted(id)}` : at;
    const definition = readValue(kind === "pod" ? podSchema : appSchema, members, "", {
      ...report,
      error: (message) => report.error([place, message].filter(Boolean).join(", ")),
    });
    const path = definition && resolve(definition.id, scope);
    if (path?.length === 0) report.error(`${place} needs a name in its id`);
    if (!definition || !path?.[0]) return;
    const enforcedRole = path.length > 1 && scope.enforcing.has(path[0]) ? path[0] : undefined;
    const fields = Object.keys(members);
    services.push({ file, report, id: `/${path.join("/")}`, definition, fields, enforcedRole });
  }

  const tops = topsOf(value);
  const scope = { path: [], enforcing: new Set<string>() };
  for (const [index, top] of tops.entries()) {
    yield* visit(top, kindOf(top), Array.isArray(value) ? `[${index}]` : "", scope);
  }
  return services;
}
