/** What a list's address may ask for. Pages, the API and CSV exports read the same parameters. */
import { z } from "zod";
import { FINDING_KINDS } from "@/lib/engine/findings/finding";
import {
  amountsField,
  constraintField,
  portsField,
  resourceNameField,
  tolerationsField,
} from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { NODE_STATES, type PlacementRules } from "@/lib/model/records";

const text = z.string().max(LIMITS.textLength);

/** A parameter whose text is JSON. */
export const jsonText = text.transform((source, context): unknown => {
  try {
    return JSON.parse(source);
  } catch {
    context.addIssue("This is not valid JSON");
    return z.NEVER;
  }
});

export const filterSchema = z
  .object({
    q: text.describe("Text to look for in names, roles and labels."),
    sort: text.describe("A column to sort by; a leading `-` reverses it."),
    role: text.describe("Only what belongs to this role or to one below it."),
    node: text.describe("Only what is on this node."),
    workload: text.describe("Only this workload, or the nodes that it runs on."),
    scheduler: text.describe("Workloads, tasks and schedulers: only this scheduler's."),
    resource: resourceNameField.describe("Shares: the resource to divide; `cpu` by default."),
    id: text.describe("Reservations: only this one."),
    nodeType: text.describe("Nodes: only those of this type."),
    state: z.enum(NODE_STATES).describe("Nodes: only those in this state."),
    status: z.enum(["running", "waiting"]).describe("Workloads and tasks: only those with this."),
    oversized: z
      .enum(["true", "false"])
      .describe("Use: only the workloads that request far more than they use."),
    finding: z
      .enum(FINDING_KINDS)
      .describe("Only findings of this kind, or the nodes that have one."),
    group: text.describe(
      "Nodes: group by `state`, `faultDomain`, `upgradeDomain`, `nodeType` or `label:KEY`. Workloads: by `scheduler`.",
    ),
    constraint: constraintField.describe(
      "Nodes: only those that work with this constraint may use.",
    ),
    tolerations: jsonText
      .pipe(tolerationsField)
      .describe("Nodes: only those that work with these tolerations, as JSON, may use."),
    fits: jsonText
      .pipe(z.object({ resources: amountsField, ports: portsField.optional() }))
      .describe(
        "Nodes: only active ones with room for this reservation, JSON `{resources, ports?}`.",
      ),
  })
  .partial();

export type Filter = z.output<typeof filterSchema>;

/** The page of a table, and what a picture shows. */
export type PageQuery = Filter & { readonly page: number; readonly show?: string };

export type SearchParams = Readonly<Record<string, string | string[] | undefined>>;

/** A link that has gone stale or been mistyped still opens the page, less what is not understood. */
export function readPageQuery(params: SearchParams): PageQuery {
  const given = Object.entries(params).filter(([, value]) => typeof value === "string" && value);
  const understood = given.filter(
    ([name, value]) => filterSchema.safeParse({ [name]: value }).success,
  );
  const page = Number(params.page);
  return {
    ...filterSchema.parse(Object.fromEntries(understood)),
    page: Number.isSafeInteger(page) ? page : 1,
    show: typeof params.show === "string" ? params.show : undefined,
  };
}

/** The rules that the filter holds nodes to, if it gives any. */
export function eligibilityOf({ constraint, tolerations }: Filter): PlacementRules | undefined {
  return (constraint ?? tolerations) ? { constraint, tolerations } : undefined;
}

/** A test for the filter's `q`: every word of it must occur in one of the texts, in any case. */
export function textMatcher({ q }: Filter): (texts: () => readonly string[]) => boolean {
  const words = q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  if (words.length === 0) return () => true;
  return (texts) => {
    const haystack = texts().join("\n").toLowerCase();
    return words.every((word) => haystack.includes(word));
  };
}

export interface Sort {
  readonly column: string;
  /** What follows a dot, as in `limits.cpu`. */
  readonly resource: string;
  readonly descending: boolean;
}

export function sortOf({ sort = "" }: Filter): Sort {
  const [column = "", ...resource] = sort.replace(/^-/, "").split(".");
  // Amounts are plain objects, so a name such as "constructor" must never be looked up in one.
  const name = resourceNameField.safeParse(resource.join(".")).data ?? "";
  return { column, resource: name, descending: sort.startsWith("-") };
}
