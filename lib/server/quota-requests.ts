/** Asking for more quota, and answering. An approval is an ordinary edit, stored together with its request. */
import { randomBytes } from "node:crypto";
import type { z } from "zod";
import { actorOf } from "@/lib/access/access";
import { requireLead } from "@/lib/access/commands";
import { edit } from "@/lib/engine/decide";
import { consumed, resourceNames, roleAccount } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { publicAmounts, resourcesIn, toPublic } from "@/lib/model/amounts";
import { rounded } from "@/lib/model/history";
import { LIMITS } from "@/lib/model/limits";
import { parseCommand, parseOrRefuse } from "@/lib/model/parse";
import {
  isOpen,
  type QuotaChange,
  type QuotaRequest,
  type RecentUse,
} from "@/lib/model/quota-requests";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { covers } from "@/lib/model/sight";
import type { Preview } from "@/lib/views/api/impact-schema";
import { type Inbox, inboxOf } from "@/lib/views/api/inbox";
import {
  answerSchema,
  askSchema,
  commandsFor,
  isInForce,
  type RequestItem,
  requestItem,
} from "@/lib/views/api/quota-requests";
import { behind } from "@/lib/views/seen";
import { breathing } from "./breathe";
import { applyChanges, type WriteOptions } from "./changes";
import { readHistory, readReport } from "./history";
import { platformScriptFor } from "./platform-scripts";
import type { Service } from "./service";

export type Answered = Partial<Preview> & { readonly request: RequestItem };

function revised(request: QuotaRequest, change: Partial<QuotaRequest>): QuotaRequest {
  return { ...request, ...change, version: request.version + 1 };
}

/** Those in the caller's sight, the newest first. One that a mirror has come to show is closed on the way. */
export async function listRequests(service: Service, state: ClusterState): Promise<QuotaRequest[]> {
  const [{ id }, { sight }] = [state.cluster, behind(state)];
  const requests = (await service.store.quotaRequests(id)).filter(({ role }) =>
    covers(sight, role),
  );
  for (const [at, request] of requests.entries()) {
    const { status, role, answer } = request;
    if (
      status !== "approved-elsewhere" ||
      !answer?.granted ||
      !isInForce(state, role, answer.granted)
    )
      continue;
    const closed = (requests[at] = revised(request, { status: "approved" }));
    // If this fails, another reader was first or a later one will do it.
    await service.store.saveQuotaRequest(id, closed).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
  }
  return requests;
}

async function recentUse(service: Service, state: ClusterState, role: string): Promise<RecentUse> {
  const [{ id }, book] = [state.cluster, state.roles.get(role)];
  const { items } = await readHistory(service, id, { period: "7d", role });
  const { roles } = await readReport(service, id, { period: "7d" }, role);
  const minutes = items.reduce((sum, point) => sum + point.minutes, 0);
  const resources = resourceNames(state).flatMap((name) => {
    const now = toPublic(name, consumed(roleAccount(book, name)));
    const total = items.reduce(
      (sum, point) => sum + (point.resources[name]?.requested ?? 0) * point.minutes,
      0,
    );
    const peak = Math.max(0, ...items.map((point) => point.resources[name]?.peak ?? 0));
    return now + peak > 0
      ? [[name, { now, mean: rounded(total / (minutes || 1)), peak }] as const]
      : [];
  });
  return {
    hours: rounded(minutes / 60),
    hoursAtLimit: roles[0]?.hoursAtLimit ?? 0,
    pending: book?.pending ?? 0,
    resources: Object.fromEntries(resources),
  };
}

function requireSomething({ guarantee, limit }: QuotaChange): void {
  if (resourcesIn(guarantee, limit).length === 0)
    throw new Refusal("invalid", "Give a new guarantee or limit.", { field: "limit" });
}

export async function askForQuota(
  service: Service,
  cluster: string,
  body: unknown,
): Promise<RequestItem> {
  const access = service.require(cluster, "lead");
  const { role, guarantee = {}, limit = {}, expiresAt, reason } = parseOrRefuse(askSchema, body);
  requireLead(access, role);
  const [state, at] = [await service.get(cluster), service.now()];
  const asked = { guarantee: publicAmounts(guarantee), limit: publicAmounts(limit), expiresAt };
  requireSomething(asked);
  // Whether the cluster can back it is for the operator to judge, but it must be a sound quota.
  await breathing(
    edit(
      behind(state).whole,
      commandsFor(state, role, asked, at).map((one) => parseCommand({ ...one, force: true })),
      at,
    ),
  );
  const use = await recentUse(service, state, role);
  const request: QuotaRequest = {
    id: randomBytes(6).toString("hex"),
    version: 1,
    role,
    status: "open",
    asked,
    reason,
    by: actorOf(service.caller),
    at,
    use,
  };
  await service.store.saveQuotaRequest(cluster, request);
  return requestItem(request);
}

type Answer = z.output<typeof answerSchema>;

/** Which requests each decision can be made on. */
const TAKES: Record<Answer["decision"], (request: QuotaRequest) => boolean> = {
  approve: ({ status }) => status === "open",
  decline: isOpen,
  withdraw: isOpen,
  dismiss: (request) => !isOpen(request),
};

async function approve(
  service: Service,
  state: ClusterState,
  request: QuotaRequest,
  given: Answer,
  options: WriteOptions,
): Promise<Answered> {
  const [{ id, mode }, { asked, role }] = [state.cluster, request];
  const granted = {
    guarantee: given.guarantee ? publicAmounts(given.guarantee) : asked.guarantee,
    limit: given.limit ? publicAmounts(given.limit) : asked.limit,
    expiresAt: given.expiresAt === undefined ? asked.expiresAt : (given.expiresAt ?? undefined),
  };
  requireSomething(granted);
  const commands = commandsFor(state, role, granted, service.now()).map((one) => ({
    ...one,
    force: given.force,
  }));
  const batch = {
    commands,
    reason: `Request ${request.id}: ${request.reason}`.slice(0, LIMITS.textLength),
    digest: given.digest,
  };
  const isManaged = mode === "managed";
  const script = isManaged
    ? undefined
    : platformScriptFor(
        state,
        commands.map((one) => parseCommand(one)),
      ).script;
  const answer = {
    by: actorOf(service.caller),
    at: service.now(),
    note: given.note,
    granted,
    script,
  };
  const answered = revised(request, {
    status: isManaged ? "approved" : "approved-elsewhere",
    answer,
  });
  const preview = await applyChanges(service, id, batch, {
    ...options,
    dryRun: options.dryRun || !isManaged,
    request: answered,
  });
  if (!isManaged && !options.dryRun) await service.store.saveQuotaRequest(id, answered);
  return { ...preview, request: requestItem(answered) };
}

export async function answerRequest(
  service: Service,
  cluster: string,
  id: string,
  body: unknown,
  options: WriteOptions = {},
): Promise<Answered> {
  const given = parseOrRefuse(answerSchema, body);
  const { decision, note } = given;
  const access = service.require(
    cluster,
    decision === "approve" || decision === "decline" ? "operator" : "lead",
  );
  const state = await service.get(cluster);
  const request = (await listRequests(service, state)).find((one) => one.id === id);
  if (!request) throw new Refusal("not-found", "There is no such request.");
  requireLead(access, request.role);
  if (!TAKES[decision](request)) {
    throw new Refusal("already-answered", `This request is ${request.status.replace("-", " ")}.`);
  }
  if (decision === "approve") return approve(service, state, request, given, options);
  const answer = { by: actorOf(service.caller), at: service.now(), note };
  const changes = {
    dismiss: { dismissed: true },
    decline: { status: "declined", answer },
    withdraw: { status: "withdrawn", answer, dismissed: true },
  } as const;
  const answered = revised(request, changes[decision]);
  if (!options.dryRun) await service.store.saveQuotaRequest(cluster, answered);
  return { request: requestItem(answered) };
}

export async function readInbox(service: Service, state: ClusterState): Promise<Inbox> {
  return inboxOf(
    state,
    service.require(state.cluster.id, "read"),
    await listRequests(service, state),
    service.now(),
  );
}
