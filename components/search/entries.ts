/** What the search offers: pages, actions and the server's hits, in one order. */
import {
  Boxes,
  CirclePlay,
  Database,
  Download,
  Glasses,
  type LucideIcon,
  Map as MapIcon,
  Pause,
  Server,
  SquarePen,
  SunMoon,
  TriangleAlert,
  Users,
  UsersRound,
} from "lucide-react";
import { type Access, meets } from "@/lib/access/access";
import type { Caller } from "@/lib/model/grants";
import { clusterPath } from "@/lib/model/paths";
import { matcherFor, MATCHES } from "@/lib/model/search";
import type { Hit } from "@/lib/views/api/search";
import type { ShellView } from "@/lib/views/pages/shell";
import { isOffered } from "../forms/offers";
import type { FormRequest } from "../forms/catalogue";
import { pagesFor } from "../shell/pages";
import { actionsOn } from "./record-actions";

export type Control = "theme" | "export" | "tour" | "play" | "pause" | "leaveView";

export type Target =
  | { readonly href: string }
  | { readonly opens: FormRequest }
  | { readonly leadOf: string }
  | { readonly control: Control };

export interface Entry {
  readonly label: string;
  readonly kind: "Page" | "Action" | "Role" | "Workload" | "Node" | "Cluster";
  readonly Icon: LucideIcon;
  readonly target: Target;
  readonly detail?: string;
  readonly keywords?: string;
}

export interface Scene {
  readonly cluster: ShellView;
  readonly caller: Caller;
  readonly access: Access;
}

/** What the server found for some text. */
export interface Found {
  readonly text: string;
  readonly hits: readonly Hit[];
  readonly total: number;
  /** For a text with a verb, what the rest of it names. */
  readonly objects?: {
    readonly verb: string;
    readonly isNamed: boolean;
    readonly hits: readonly Hit[];
  };
}

const FORMS: readonly [label: string, opens: FormRequest, keywords?: string][] = [
  ["Set a quota", { form: "quota", props: {} }, "guarantee limit edit"],
  ["Set a weight", { form: "weight", props: {} }, "priority edit"],
  ["New reservation", { form: "reserve", props: {} }, "reserve add create"],
  ["Add a workload", { form: "workload", props: {} }, "new create"],
  ["Will it fit?", { form: "fit", props: {} }, "replicas room"],
  ["Add a node", { form: "node", props: {} }, "new create"],
  ["Add a node type", { form: "nodeType", props: {} }, "new create"],
  ["New draft", { form: "newDraft", props: {} }, "add create move quota lose zone"],
  ["View as a lead", { form: "leadView", props: {} }],
  ["New cluster", { form: "newCluster", props: {} }, "add create"],
  ["Make a managed copy", { form: "copyCluster", props: {} }, "cluster"],
  ["Delete this cluster", { form: "deleteCluster", props: {} }, "remove"],
];

function page(label: string, Icon: LucideIcon, href: string, keywords?: string): Entry {
  return { kind: "Page", label, Icon, target: { href }, keywords };
}

function action(label: string, target: Target, Icon = SquarePen, keywords?: string): Entry {
  return { kind: "Action", label, Icon, target, keywords };
}

function standingEntries({ cluster: { id, mirror, demo }, caller, access }: Scene): Entry[] {
  const [isWhole, isPresenter] = [meets(access, "whole"), demo && access.isOperator];
  return [
    ...pagesFor(access, mirror).map(({ label, Icon, segments, keywords }) =>
      page(label, Icon, clusterPath(id, segments), keywords),
    ),
    page("Findings", TriangleAlert, clusterPath(id, ["findings"]), "problems"),
    access.isAdmin &&
      caller.kind !== "trusted" &&
      page("People and tokens", UsersRound, "/settings", "grants groups"),
    ...FORMS.map(([label, opens, keywords]) => action(label, { opens }, SquarePen, keywords)),
    isWhole && action("Export this cluster", { control: "export" }, Download, "download"),
    demo && isWhole && action("Take the tour", { control: "tour" }, MapIcon, "demo"),
    isPresenter &&
      (demo?.isPlaying
        ? action("Pause the demo", { control: "pause" }, Pause, "stop")
        : action("Play the demo", { control: "play" }, CirclePlay, "start")),
    demo && action("Reset the demo", { opens: { form: "resetDemo", props: {} } }),
    caller.view && action("Back to my view", { control: "leaveView" }, Glasses, "lead leave"),
    caller.kind === "person" &&
      action("Change password", { opens: { form: "password", props: {} } }),
    action("Switch between light and dark", { control: "theme" }, SunMoon, "theme mode"),
  ].filter((entry) => typeof entry === "object");
}

const RECORDS = {
  role: { kind: "Role", Icon: Users },
  workload: { kind: "Workload", Icon: Boxes },
  node: { kind: "Node", Icon: Server },
  cluster: { kind: "Cluster", Icon: Database },
} as const;

function entryFor({ cluster }: Scene, { kind, name, detail }: Hit): Entry {
  const href = kind === "cluster" ? clusterPath(name) : clusterPath(cluster.id, [`${kind}s`, name]);
  return { ...RECORDS[kind], label: name, detail, target: { href } };
}

function entriesOn({ access }: Scene, hit: Hit, verb?: string): Entry[] {
  return actionsOn(hit, access, verb).map(({ label, target }) =>
    action(label, target, "leadOf" in target ? Glasses : SquarePen),
  );
}

/** After every match of a name. */
const LAST = MATCHES.length;

export function entriesFor(scene: Scene, { text, hits, objects }: Found): Entry[] {
  const matchOf = matcherFor(text);
  const ranked: (readonly [rank: number, Entry])[] = [];
  for (const entry of standingEntries(scene)) {
    const byKeyword = matchOf(`${entry.label} ${entry.keywords ?? ""}`);
    const match = matchOf(entry.label) ?? (byKeyword === "word" ? "part" : undefined);
    if (match) ranked.push([MATCHES.indexOf(match), entry]);
  }
  for (const hit of hits) ranked.push([MATCHES.indexOf(hit.match), entryFor(scene, hit)]);
  const [best] = hits;
  const isPlain = best && (best.match === "exact" || hits.length === 1);
  const actions = objects?.hits.length
    ? objects.hits.flatMap((hit) => {
        // Half a step behind, so that a record which is called "scale api" still comes first.
        const rank = objects.isNamed ? MATCHES.indexOf(hit.match) + 0.5 : LAST;
        return entriesOn(scene, hit, objects.verb).map((entry) => [rank, entry] as const);
      })
    : (isPlain ? entriesOn(scene, best) : []).map((entry) => [LAST, entry] as const);
  return [...ranked, ...actions]
    .sort(([one], [two]) => one - two)
    .map(([, entry]) => entry)
    .filter(({ target }) => !("opens" in target) || isOffered(scene.access, target.opens));
}
