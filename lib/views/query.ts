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
import type { Parameters } from "@/lib/model/paths";
import { NODE_STATES, type PlacementRules } from "@/lib/model/records";
import { wordsIn } from "@/lib/model/search";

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

/** Which of these a list heeds is in `LIST_TERMS`. */
export const filterSchema = z
  .object({
    q: text.describe("Words to look for in names, roles and labels."),
    sort: text,
    group: text,
    role: text.describe("Only what belongs to this role or to one below it."),
    node: text.describe("Only this node, or what is on it."),
    workload: text.describe("Only this workload, its tasks, or the nodes that it runs on."),
    scheduler: text.describe("Only this scheduler's."),
    resource: resourceNameField.describe("The resource to divide; `cpu` by default."),
    id: text.describe("Only this one."),
    nodeType: text.describe("Only nodes of this type."),
    state: z.enum(NODE_STATES).describe("Only nodes in this state."),
    status: z.enum(["running", "pending"]).describe("Only such tasks, or what has some."),
    oversized: z
      .enum(["true", "false"])
      .describe("Only the workloads that request far more than they use, or only the others."),
    finding: z
      .enum(FINDING_KINDS)
      .describe("Only findings of this kind, or the nodes that have one."),
    constraint: constraintField.describe("Only nodes that work with this constraint may use."),
    tolerations: jsonText
      .pipe(tolerationsField)
      .describe("Only nodes that work with these tolerations, as JSON, may use."),
    fits: jsonText
      .pipe(z.strictObject({ resources: amountsField, ports: portsField.optional() }))
      .describe("Only active nodes with room for this reservation, JSON `{resources, ports?}`."),
  })
  .partial();

export type Filter = z.output<typeof filterSchema>;

/** The page of a table, and what a picture shows. */
export type PageQuery = Filter & { readonly page: number; readonly show?: string };

export type SearchParams = Readonly<Record<string, string | string[] | undefined>>;

/** A link that has gone stale or been mistyped still opens the page, less what is not understood. */
export function understoodOf(params: SearchParams): Parameters {
  const understood = Object.entries(params).filter(
    ([name, value]) =>
      typeof value === "string" && value && filterSchema.safeParse({ [name]: value }).success,
  );
  return Object.fromEntries(understood) as Parameters;
}

export function readPageQuery(params: SearchParams): PageQuery {
  const page = Number(params.page);
  return {
    ...filterSchema.parse(understoodOf(params)),
    page: Number.isSafeInteger(page) ? page : 1,
    show: typeof params.show === "string" ? params.show : undefined,
  };
}

/** The rules that the filter holds nodes to, if it gives any. */
export function eligibilityOf({ constraint, tolerations }: Filter): PlacementRules | undefined {
  return (constraint ?? tolerations) ? { constraint, tolerations } : undefined;
}

/** A test for the filter's `q`: every word of it must occur in one of the texts, in any case. */
export function textMatcher({ q = "" }: Filter): (texts: () => readonly string[]) => boolean {
  const words = wordsIn(q);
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
