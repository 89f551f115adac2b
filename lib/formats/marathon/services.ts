/** Finds the apps and pods in a file, each under its whole id. */
import type { Steps } from "@/lib/model/steps";
import { type JsonDocument, membersOf, readValue } from "../documents";
import { requireSmallRecord } from "../json";
import { quoted } from "../report";
import { type App, appSchema, groupSchema, type Pod, podSchema } from "./schemas";
import { bearsOnPlacement, unreadIn } from "./unread";

export interface Service extends Pick<JsonDocument, "file" | "report"> {
  /** From the root, such as `/dev/web`. */
  readonly id: string;
  readonly definition: App | Pod;
  /** Fields that look as if they bore on its size or place, but are not read where they stand. */
  readonly misplaced: readonly string[];
  readonly topGroup: string | undefined;
}

export interface Contents {
  readonly services: readonly Service[];
  /** The top-level groups with `enforceRole`. */
  readonly enforcing: readonly string[];
  readonly unread: ReadonlySet<string>;
  /** It has no app or pod, sound or not. */
  readonly isEmpty: boolean;
}

type Path = readonly string[];

const GROUP_FIELDS = ["apps", "groups", "pods"];
const APP_FIELD = /^(cmd|args|container|cpus|mem|instances)$/i;

function kindOf(value: unknown): "group" | "pod" | "app" | undefined {
  const fields = Object.keys(membersOf(value));
  if (fields.some((field) => GROUP_FIELDS.includes(field))) return "group";
  // Marathon's API can take the id from the address, so a file may lack only that.
  if (!fields.some((field) => /^(id|cmd)$/i.test(field))) return undefined;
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

function resolve(id: string, path: Path): string[] {
  const resolved = id.startsWith("/") ? [] : [...path];
  for (const segment of id.trim().split("/")) {
    if (segment === "..") resolved.pop();
    else if (segment !== "" && segment !== ".") resolved.push(segment);
  }
  return resolved;
}

export function* contentsOf({ file, report, value }: JsonDocument): Steps<Contents> {
  const services: Service[] = [];
  const enforcing: string[] = [];
  const unread = new Set<string>();
  let isEmpty = true;

  function* visit(
    written: unknown,
    kind: ReturnType<typeof kindOf>,
    at: string,
    scope: Path,
  ): Steps<void> {
    yield;
    if (kind === "group") {
      const group = readValue(groupSchema, written, at, report);
      if (!group) return;
      const own = { ...membersOf(written), apps: null, pods: null, groups: null };
      for (const field of unreadIn(own, group)) unread.add(field);
      const path = resolve(group.id ?? "", scope);
      if (group.enforceRole && path.length === 1) enforcing.push(path.join());
      else if (group.enforceRole)
        report.warning(`enforceRole counts only on a top-level group, not on /${path.join("/")}`);
      for (const member of ["app", "pod", "group"] as const) {
        for (const [index, child] of group[`${member}s`].entries()) {
          yield* visit(child, member, `${at}${at && "."}${member}s[${index}]`, path);
        }
      }
      return;
    }
    isEmpty = false;
    // A listing wraps a pod in its status, and adds an app's tasks.
    const members = { ...membersOf(membersOf(written).spec ?? written), tasks: undefined };
    requireSmallRecord(members, { field: at });
    const { id } = membersOf(members);
    const place =
      typeof id === "string" ? `The ${kind ?? "app"} ${quoted(id)}` : at || `The ${kind ?? "app"}`;
    const definition = readValue(kind === "pod" ? podSchema : appSchema, members, "", {
      ...report,
      error: (message) => report.error([place, message].filter(Boolean).join(", ")),
    });
    const path = definition && resolve(definition.id, scope);
    if (path?.length === 0) report.error(`${place} needs a name in its id`);
    if (!definition || !path?.[0]) return;
    const fields = unreadIn(members, definition);
    for (const field of fields) if (!bearsOnPlacement(field)) unread.add(field);
    services.push({
      ...{ file, report, id: `/${path.join("/")}`, definition },
      misplaced: fields.filter(bearsOnPlacement),
      topGroup: path.length > 1 ? path[0] : undefined,
    });
  }

  const tops = topsOf(value);
  for (const [index, top] of tops.entries()) {
    yield* visit(top, kindOf(top), Array.isArray(value) ? `[${index}]` : "", []);
  }
  return { services, enforcing, unread, isEmpty };
}
