/** Each cause of a wait as a sentence, with its numbers and its holder. */
import { amountOf, amountsFrom, isNothing, resourcesIn } from "@/lib/model/amounts";
import {
  contrast,
  counted,
  describeAmounts,
  formatAmount,
  formatPart,
  listed,
  ofResource,
} from "@/lib/model/format";
import { describeHolding } from "@/lib/model/holdings";
import { intersectPorts } from "@/lib/model/ports";
import { resourceNoun } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { mayName, OTHERS, type Sight } from "@/lib/model/sight";
import type { Finding } from "../findings/finding";
import type { Breach } from "../placement/ledger";
import { consumed, idleOf, roleAccount } from "../read";
import { creditorsOf } from "./creditors";
import { type Cause, type Diagnosis, roomInAll } from "./diagnosis";
import type { Verdict } from "./examiner";
import { funnelOf, ofOneNode } from "./funnel";
import { describePortClash, reservationsInTheWay } from "./misses";

export interface Reason {
  readonly code: Cause;
  readonly message: string;
  /** What holds the room, or sets the limit. */
  readonly holders: readonly Finding["subject"][];
}

type Wording = Omit<Reason, "code">;

const NAMED = 3;

function requestOf({ examiner }: Diagnosis, resource: string): number {
  return amountOf(examiner.task.spec.requests, resource);
}

/** "Needs 8 cores", in the resources given or else in all. */
function needs(diagnosis: Diagnosis, resources?: readonly string[]): string {
  const { requests, ports } = diagnosis.examiner.task.spec;
  if (resources)
    return `Needs ${describeAmounts(amountsFrom(resources, (name) => requests[name]))}`;
  return `Needs ${describeHolding({ resources: requests, ports })}`;
}

/** What it requests of the resources, and what there is of them, each as a list. */
function shortfall(
  diagnosis: Diagnosis,
  resources: readonly string[],
  amountFor: (resource: string) => number,
): [string, string] {
  const pairs = resources.map((name) =>
    contrast(name, requestOf(diagnosis, name), amountFor(name)).map(
      (text) => text + ofResource(name),
    ),
  );
  const side = (at: number): string => listed(pairs.map((pair) => pair[at] as string));
  return [side(0), side(1)];
}

function noneOf(resources: readonly string[]): string {
  return resources.map(resourceNoun).join(" or ");
}

function whereOf({ eligible, verdicts, examiner }: Diagnosis): string {
  if (!examiner.takesUnreserved) return " in the reservations that it accepts";
  const isEvery = verdicts.every(({ seat, failed }) => seat ?? failed === "state");
  return isEvery ? "" : ` on the ${counted(eligible.length, "node")} that it may use`;
}

function mostOf({ eligible }: Diagnosis, amountOn: (verdict: Verdict) => number): number {
  return eligible.reduce((most, verdict) => Math.max(most, amountOn(verdict)), 0);
}

function noNode(diagnosis: Diagnosis): Wording[] {
  const [last, before] = funnelOf(diagnosis).reverse();
  if (!last || !before) return [{ message: "The cluster has no nodes.", holders: [] }];
  const label = before.left === 1 ? ofOneNode(before.label) : before.label;
  const among = before.check === "all" ? "" : ` that ${label}`;
  const message = `No node is eligible: of the ${counted(before.left, "node")}${among}, none ${ofOneNode(last.label)}.`;
  return [{ message, holders: [] }];
}

function tooLarge(diagnosis: Diagnosis): Wording[] {
  const { examiner } = diagnosis;
  const largest = (resource: string): number =>
    mostOf(diagnosis, ({ node }) => examiner.sizeOf(node, resource));
  const beyond = resourcesIn(examiner.task.spec.requests).filter(
    (name) => largest(name) < requestOf(diagnosis, name),
  );
  const [wanted, most] = shortfall(diagnosis, beyond, largest);
  const room = examiner.takesUnreserved ? "node" : "reserved room on one node";
  const message =
    beyond.length === 0
      ? `${needs(diagnosis)}, and no ${room} that it may use could hold all of that, even if empty.`
      : beyond.every((name) => largest(name) === 0)
        ? `Needs ${wanted}, and no ${room} that it may use has any ${noneOf(beyond)}.`
        : `Needs ${wanted}, more than any ${room} that it may use could hold even if empty: the most is ${most}.`;
  return [{ message, holders: [] }];
}

function pastLimit(diagnosis: Diagnosis, { role, resource, room, short }: Breach): Wording {
  const account = roleAccount(diagnosis.state.roles.get(role), resource);
  const use = formatPart(resource, consumed(account), account.limit);
  const idle =
    account.idleReserved > 0
      ? `, of which ${formatAmount(resource, account.idleReserved)} reserved and idle`
      : "";
  const [wanted, had] = contrast(resource, short + room, room);
  const left = room > 0 ? `leaves ${had}` : "leaves nothing";
  const beyond = short + room < requestOf(diagnosis, resource) ? " beyond its reservation" : "";
  return {
    message: `Needs ${wanted}${ofResource(resource)}${beyond}, but the ${resourceNoun(resource)} limit of ${role} ${left}: it holds ${use}${idle}.`,
    holders: [{ kind: "role", name: role }],
  };
}

function heldBack(diagnosis: Diagnosis, breach: Breach, sight: Sight): Wording {
  const { role, resource, room, owed } = breach;
  const creditors = creditorsOf(diagnosis.state, diagnosis.examiner.task.spec.role, breach);
  const known = creditors.map((creditor) => creditor.role).filter((path) => mayName(sight, path));
  const named = known.slice(0, NAMED);
  const unnamed = creditors.length - named.length;
  const rest =
    known.length < creditors.length
      ? [OTHERS]
      : unnamed > 0
        ? [counted(unnamed, "other role")]
        : [];
  const amount = formatAmount(resource, Math.max(0, room));
  const have =
    role === ROOT_ROLE ? `The nodes have ${amount} free` : `The limit of ${role} leaves ${amount}`;
  return {
    message: `${needs(diagnosis, [resource])}, and fits on ${diagnosis.seat?.node.record.name}. ${have}, but the guarantee${creditors.length > 1 ? "s" : ""} of ${listed([...named, ...rest])} ${creditors.length > 1 ? "are" : "is"} still owed ${formatAmount(resource, owed)}.`,
    holders: named.map((name) => ({ kind: "role", name })),
  };
}

function reservedAway(diagnosis: Diagnosis, sight: Sight): Wording[] {
  const {
    state,
    examiner: { task },
    reserved,
  } = diagnosis;
  return reserved.slice(0, 1).map((verdict) => {
    const inTheWay = reservationsInTheWay(state, task, verdict).slice(0, NAMED);
    const parts = inTheWay.map((one) => {
      const resources = amountsFrom(Object.keys(verdict.lacks), (name) => idleOf(one)[name]);
      const holding = { resources, ports: intersectPorts(one.record.ports, task.spec.ports) };
      const { id, role } = one.record;
      const [keeper, holder] = mayName(sight, role)
        ? [`reservation ${id}`, role]
        : ["a reservation", OTHERS];
      return `${keeper} keeps ${describeHolding(holding)} idle for ${holder}`;
    });
    const others =
      reserved.length > 1
        ? ` The same holds on ${counted(reserved.length - 1, "other node")}.`
        : "";
    return {
      message: `${needs(diagnosis)}, and would fit on ${verdict.node.record.name}, but ${listed(parts)}.${others}`,
      holders: inTheWay
        .filter(({ record }) => mayName(sight, record.role))
        .map(({ record }) => ({ kind: "reservation", name: record.id })),
    };
  });
}

function portClash(
  { state, examiner, eligible }: Diagnosis,
  where: string,
  sight: Sight,
): Wording | undefined {
  for (const { node } of eligible) {
    const clash = describePortClash(state, examiner.task, node, sight);
    if (!clash) continue;
    const { name } = node.record;
    return {
      message: `Its ports are taken on every node ${where}: ${name} has ${clash}.`,
      holders: [{ kind: "node", name }],
    };
  }
  return undefined;
}

function fragmented(diagnosis: Diagnosis, sight: Sight): Wording[] {
  const { examiner, eligible } = diagnosis;
  const [nearest] = eligible;
  const clash = nearest && isNothing(nearest.lacks) && portClash(diagnosis, "with room", sight);
  if (clash) return [clash];
  const scarce = resourcesIn(examiner.task.spec.requests).find((name) =>
    eligible.every(({ lacks }) => name in lacks),
  );
  if (scarce === undefined) {
    const message = `${needs(diagnosis)}. There is enough of each${whereOf(diagnosis)}, but no one node has it all.`;
    return [{ message, holders: [] }];
  }
  const [all, most] = [
    roomInAll(diagnosis, scarce),
    mostOf(diagnosis, ({ node }) => examiner.roomOn(node, scarce)),
  ];
  const [wanted, had] = contrast(scarce, requestOf(diagnosis, scarce), most);
  const free = formatAmount(scarce, all);
  const message = `Needs ${wanted}${ofResource(scarce)}. ${free} ${/(cores|GPUs)$/.test(free) ? "are" : "is"} free${whereOf(diagnosis)}, but at most ${had} on one node.`;
  return [{ message, holders: [] }];
}

function full(diagnosis: Diagnosis, sight: Sight): Wording[] {
  const short = resourcesIn(diagnosis.examiner.task.spec.requests).filter(
    (name) =>
      diagnosis.eligible.every(({ lacks }) => name in lacks) &&
      roomInAll(diagnosis, name) < requestOf(diagnosis, name),
  );
  if (short.length === 0) return [portClash(diagnosis, "that it may use", sight) ?? []].flat();
  const roomFor = (name: string): number => roomInAll(diagnosis, name);
  const [wanted, left] = shortfall(diagnosis, short, roomFor);
  const room = short.every((name) => roomFor(name) === 0)
    ? `no ${noneOf(short)} is free for it`
    : `there is room for ${left}`;
  const where = whereOf(diagnosis) || " in the whole cluster";
  return [{ message: `Needs ${wanted}, and ${room}${where}.`, holders: [] }];
}

const WORDINGS: Record<Cause, (diagnosis: Diagnosis, sight: Sight) => Wording[]> = {
  gated: ({ examiner }) => [
    {
      message: `Its platform holds it back, until whoever set ${listed(examiner.task.spec.traits?.gates ?? [])} lifts that gate.`,
      holders: [],
    },
  ],
  constraint: noNode,
  "too-large": tooLarge,
  "quota-limit": (diagnosis) =>
    diagnosis.breaches
      .filter(({ obstacle }) => obstacle === "limit")
      .map((one) => pastLimit(diagnosis, one)),
  reserved: reservedAway,
  "guarantee-held": (diagnosis, sight) =>
    diagnosis.breaches
      .filter(({ obstacle }) => obstacle !== "limit")
      .map((one) => heldBack(diagnosis, one, sight)),
  fragmented,
  full,
};

/** A cause has several where several quotas bind. */
export function reasonsOf(diagnosis: Diagnosis, sight: Sight): Reason[] {
  return diagnosis.causes.flatMap((code) =>
    WORDINGS[code](diagnosis, sight).map((wording) => ({ code, ...wording })),
  );
}
