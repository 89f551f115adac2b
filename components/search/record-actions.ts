/** What can be done to a role, a workload or a node, and the verbs that ask for it, as in "quota eng". */
import type { Access } from "@/lib/access/access";
import { replicaSetsOf } from "@/lib/engine/partitions";
import { quotaInForce } from "@/lib/engine/read";
import { EVERY_NODE } from "@/lib/model/records";
import { wordsIn } from "@/lib/model/search";
import { covers } from "@/lib/model/sight";
import type { Hit } from "@/lib/views/api/search";
import type { FormRequest } from "../forms/catalogue";
import type { Target } from "./entries";

type Kind = Exclude<Hit["kind"], "cluster">;
type HitOf<One extends Kind> = Extract<Hit, { kind: One }>;

interface RecordAction<Subject> {
  readonly verbs: readonly string[];
  /** The name follows it. */
  readonly label: string;
  /** False where it does not apply. `isOffered` still judges a form. */
  readonly target: (hit: Subject, access: Access) => FormRequest | { leadOf: string } | false;
}

const ACTIONS: { [One in Kind]: readonly RecordAction<HitOf<One>>[] } = {
  role: [
    {
      verbs: ["quota", "guarantee", "limit"],
      label: "Set the quota of",
      target: ({ name: role, record }) => ({
        form: "quota",
        props: { role, quota: quotaInForce(record) },
      }),
    },
    {
      verbs: ["weight"],
      label: "Set the weight of",
      target: ({ name: role, record }) => ({
        form: "weight",
        props: { role, weight: record?.weight },
      }),
    },
    {
      verbs: ["ask", "quota"],
      label: "Ask for more quota for",
      target: ({ name: role }) => ({ form: "ask", props: { role } }),
    },
    {
      verbs: ["rules"],
      label: "Set the rules for requests of",
      target: ({ name: role, record }) => ({
        form: "rules",
        props: { role, rules: record?.rules },
      }),
    },
    {
      verbs: ["fit"],
      label: "See what fits in",
      target: ({ name: role }, { sight }) =>
        covers(sight, role) && { form: "fit", props: { role } },
    },
    {
      verbs: ["view", "lead"],
      label: "View as a lead of",
      target: ({ name }, { isOperator }) => isOperator && { leadOf: name },
    },
  ],
  workload: [
    {
      verbs: ["scale"],
      label: "Scale",
      target: ({ name: workload, record }, { leads }) =>
        covers(leads, record.role) && {
          form: "scale",
          props: {
            workload,
            replicas: record.replicas,
            setOf: replicaSetsOf(record),
          },
        },
    },
    {
      verbs: ["fit"],
      label: "See what fits of",
      target: ({ name: workload, record: { role, replicas } }) =>
        replicas !== EVERY_NODE && { form: "fit", props: { workload, role } },
    },
    {
      verbs: ["edit"],
      label: "Edit",
      target: ({ record }, { leads }) =>
        covers(leads, record.role) && { form: "workload", props: { workload: record } },
    },
  ],
  node: [
    {
      verbs: ["reserve"],
      label: "Reserve on",
      target: ({ name }) => ({ form: "reserve", props: { nodes: [name] } }),
    },
    ...(
      [
        ["Cordon", "cordoned"],
        ["Drain", "drained"],
        ["Activate", "active"],
      ] as const
    ).map(([label, state]): RecordAction<HitOf<"node">> => ({
      verbs: [label.toLowerCase()],
      label,
      target: ({ name, record }) =>
        record.state !== state && { form: "nodeState", props: { nodes: [name], state } },
    })),
    {
      verbs: ["label"],
      label: "Label",
      target: ({ name }) => ({ form: "nodeLabels", props: { nodes: [name] } }),
    },
    {
      verbs: ["edit"],
      label: "Edit",
      target: ({ record }) => ({ form: "node", props: { node: record } }),
    },
  ],
};

const KINDS = Object.keys(ACTIONS) as Kind[];
const VERBS = new Set(KINDS.flatMap((kind) => ACTIONS[kind].flatMap(({ verbs }) => verbs)));
const SHORTEST_VERB = 3;
const FILLERS = new Set("a as change for in its more of on see set the what".split(" "));

function answersTo({ verbs }: { verbs: readonly string[] }, word: string): boolean {
  return word.length >= SHORTEST_VERB && verbs.some((verb) => verb.startsWith(word));
}

function kindsFor(word: string): Kind[] {
  return KINDS.filter((kind) => ACTIONS[kind].some((action) => answersTo(action, word)));
}

/** The verb in a text, the kinds of record that it applies to, and the rest, which names one. */
export function readVerb(text: string): { verb: string; kinds: Kind[]; name: string } | undefined {
  const words = wordsIn(text);
  // A name may begin as a verb does, so a whole verb goes first. "edit quota eng" is about the quota.
  const whole = words.filter((word) => VERBS.has(word));
  const verbs = whole.length > 0 ? whole : words.filter((word) => kindsFor(word).length > 0);
  const verb = verbs.find((word) => word !== "edit") ?? verbs[0];
  if (verb === undefined) return undefined;
  const kinds = kindsFor(verb);
  const own = kinds.flatMap((kind) =>
    ACTIONS[kind].flatMap((action) => (answersTo(action, verb) ? wordsIn(action.label) : [])),
  );
  const rest = words.filter((word) => word !== verb && word !== "edit" && !own.includes(word));
  // The last word may be a name that has only been begun, as "a" is of "analytics".
  const name = rest.filter((word, at) => !FILLERS.has(word) || at === rest.length - 1);
  return { verb, kinds, name: name.join(" ") };
}

/** All that apply to a record, or those that a verb asks for. */
export function actionsOn(
  hit: Hit,
  access: Access,
  verb?: string,
): { label: string; target: Target }[] {
  if (hit.kind === "cluster") return [];
  return (ACTIONS[hit.kind] as readonly RecordAction<Hit>[]).flatMap((action) => {
    const target = (verb === undefined || answersTo(action, verb)) && action.target(hit, access);
    if (!target) return [];
    return {
      label: `${action.label} ${hit.name}`,
      target: "form" in target ? { opens: target } : target,
    };
  });
}
