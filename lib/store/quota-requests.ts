import { LIMITS } from "@/lib/model/limits";
import { isOpen, type QuotaRequest } from "@/lib/model/quota-requests";
import { Refusal } from "@/lib/model/refusal";
import { holdCluster } from "./cluster-row";
import { raiseNotice } from "./counters";
import type { Session } from "./database";

/** The newest first. */
export async function readRequests(session: Session, cluster: string): Promise<QuotaRequest[]> {
  const rows = await session.quotaRequest.findMany({ where: { cluster }, orderBy: { id: "asc" } });
  return rows
    .map(({ document }) => JSON.parse(document) as QuotaRequest)
    .sort((one, two) => two.at - one.at);
}

function pastLimit(most: number, whose: string): Refusal {
  return new Refusal("too-large", `This is past the limit of ${most} open requests ${whose}.`);
}

/** So that one asker crowds out neither another's requests nor the answers that they have yet to read. */
async function makeRoomFor(
  session: Session,
  cluster: string,
  { role, by }: QuotaRequest,
): Promise<void> {
  const all = await readRequests(session, cluster);
  const [open, closed] = [all.filter(isOpen), all.filter((one) => !isOpen(one))];
  if (open.filter((one) => one.role === role).length >= LIMITS.openRequestsPerRole)
    throw pastLimit(LIMITS.openRequestsPerRole, "for a role");
  if (open.filter((one) => one.by === by).length >= LIMITS.openRequestsPerAsker)
    throw pastLimit(LIMITS.openRequestsPerAsker, "from one asker");
  if (all.length < LIMITS.quotaRequests) return;
  const spare = closed.findLast((one) => one.dismissed || one.by === by) ?? closed.at(-1);
  if (!spare) throw pastLimit(LIMITS.quotaRequests, "in a cluster");
  await session.quotaRequest.deleteMany({ where: { cluster, id: spare.id } });
}

/** Refused unless the stored one is the version before. */
export async function saveRequest(
  session: Session,
  cluster: string,
  request: QuotaRequest,
): Promise<void> {
  const [{ id, version }, document] = [request, JSON.stringify(request)];
  if (!(await holdCluster(session, cluster)))
    throw new Refusal("not-found", `There is no cluster "${cluster}".`);
  if (version === 1) {
    await makeRoomFor(session, cluster, request);
    await session.quotaRequest.create({ data: { cluster, id, version, document } });
  } else {
    const { count } = await session.quotaRequest.updateMany({
      where: { cluster, id, version: version - 1 },
      data: { version, document },
    });
    if (count === 0)
      throw new Refusal("already-answered", "Someone else has just answered this request.");
  }
  await raiseNotice(session);
}
