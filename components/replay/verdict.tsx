import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import type { ReplayResult, RoleTrialItem, TrialItem } from "@/lib/views/api/replay";
import { rankOf, spanText } from "./figures";

const waitText = (wait: number | null): string => (wait === null ? "endless" : spanText(wait));

/** How much sooner the first role is served than the last. */
function Gap({ policy: { name, roles } }: { policy: TrialItem }): ReactNode {
  const served = roles
    .flatMap(({ role, waitP50: wait }) => (wait === null ? [] : { role, wait }))
    .sort((one, two) => one.wait - two.wait);
  const [first, last] = [served[0], served.at(-1)];
  if (!first || !last || first.wait === last.wait) return null;
  return (
    <>
      Under “{name}”, the median task of {first.role} starts{" "}
      <b>{spanText(last.wait - first.wait)} sooner</b> than that of {last.role}.{" "}
    </>
  );
}

interface Shift {
  readonly before: RoleTrialItem;
  readonly after: RoleTrialItem;
  readonly by: number;
}

function Change({ shift: { before, after } }: { shift: Shift }): ReactNode {
  const [from, to] = [before, after].map(({ waitP95 }) => waitText(waitP95));
  return (
    <>
      {before.role} from {from} to <b>{to}</b>
    </>
  );
}

function Comparison({ one, two }: { one: TrialItem; two: TrialItem }): ReactNode {
  const shifts = one.roles
    .map((before, at): Shift => {
      const after = two.roles[at] ?? before;
      return { before, after, by: rankOf(after.waitP95) - rankOf(before.waitP95) };
    })
    .sort((left, right) => left.by - right.by);
  const moved = shifts.filter(
    ({ before, after }) => spanText(before.waitP95) !== spanText(after.waitP95),
  );
  const [gain, loss] = [moved.find(({ by }) => by < 0), moved.findLast(({ by }) => by > 0)];
  if (!gain && !loss) {
    const nobodyWaits = [one, two].every(
      ({ waitMean, neverStarted }) => !waitMean && !neverStarted,
    );
    return nobodyWaits ? (
      <>
        <b>No task waits</b> under either policy: there is always room for this demand.{" "}
      </>
    ) : (
      <>
        “{two.name}” leaves every role’s wait at p95 <b>as it is</b> under “{one.name}”.{" "}
      </>
    );
  }
  const [only] = shifts.length === 1 ? shifts : [];
  return (
    <>
      “{two.name}” {gain ? "cuts" : "lengthens"} the wait at p95 of{" "}
      {gain && <Change shift={gain} />}
      {gain && loss && ", and lengthens that of "}
      {loss && <Change shift={loss} />}.{" "}
      {only && spanText(only.before.waitP50) !== spanText(only.after.waitP50) && (
        <>
          Its median wait goes from {waitText(only.before.waitP50)} to{" "}
          <b>{waitText(only.after.waitP50)}</b>.{" "}
        </>
      )}
      {only && only.before.timeAtLimit + only.after.timeAtLimit > 0 && (
        <>
          It is at its limit for <b>{spanText(only.after.timeAtLimit)}</b>, against{" "}
          {spanText(only.before.timeAtLimit)} under “{one.name}”.{" "}
        </>
      )}
    </>
  );
}

export function Verdict({ result: { policies } }: { result: ReplayResult }): ReactNode {
  const [one, two] = policies;
  if (!one || !two) return null;
  const isAlike = one.neverStarted === two.neverStarted;
  const starved = (isAlike ? [one] : policies).filter(({ neverStarted }) => neverStarted > 0);
  return (
    <>
      <Gap policy={one} />
      <Comparison one={one} two={two} />
      {starved.map(({ name, neverStarted, tasks }) => (
        <span key={name}>
          <b>
            {formatNumber(neverStarted)} of {counted(tasks, "task")} never{" "}
            {neverStarted === 1 ? "starts" : "start"}
          </b>{" "}
          under {isAlike ? "either policy" : `“${name}”`}.{" "}
        </span>
      ))}
    </>
  );
}
