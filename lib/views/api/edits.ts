import type { Plan } from "@/lib/engine/decide";
import { nodeTypeOf } from "@/lib/engine/read";
import type { Edit, EditKind } from "@/lib/model/audit";
import { compareText } from "@/lib/model/order";
import type { TableChanges } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import {
  publicNode,
  publicNodeType,
  publicReservation,
  publicRole,
  publicWorkload,
} from "./records";

/** The records that a plan changes, tasks aside, before and after, in a fixed order. */
export function* editsOf({ base, state, changes }: Plan): Steps<Edit[]> {
  const edits: Edit[] = [];
  const note = (edit: Edit): void => {
    const same = edit.before && JSON.stringify(edit.before) === JSON.stringify(edit.after);
    if (!same) edits.push(edit);
  };
  function* collect<Value>(
    kind: EditKind,
    { put, remove }: TableChanges<Value>,
    keyOf: (record: Value) => string,
    oldRecord: (key: string) => Value | undefined,
    publish: (record: Value) => object,
  ): Steps<void> {
    const changed = [
      ...put.map((record) => ({ key: keyOf(record), record })),
      ...remove.map((key) => ({ key, record: undefined })),
    ].sort((one, two) => compareText(one.key, two.key));
    yield* pace(changed, ({ key, record }) => {
      const old = oldRecord(key);
      note({
        kind,
        key,
        before: old ? publish(old) : null,
        // Of the thousands of records that an import adds, only the first few are ever read.
        get after() {
          return record ? publish(record) : null;
        },
      });
    });
  }

  const [before, after] = [base.cluster.settings, state.cluster.settings];
  note({ kind: "settings", key: state.cluster.id, before, after });
  const byName = ({ name }: { name: string }): string => name;
  const typeChanges = {
    put: state.cluster.nodeTypes.filter((type) => type !== nodeTypeOf(base, type.name)),
    remove: base.cluster.nodeTypes.map(byName).filter((name) => !nodeTypeOf(state, name)),
  };
  yield* collect("nodeType", typeChanges, byName, (key) => nodeTypeOf(base, key), publicNodeType);
  yield* collect("node", changes.nodes, byName, (key) => base.nodes.get(key)?.record, publicNode);
  yield* collect(
    "role",
    changes.roles,
    ({ path }) => path,
    (key) => base.roles.get(key)?.record,
    publicRole,
  );
  yield* collect(
    "reservation",
    changes.reservations,
    ({ id }) => id,
    (key) => base.reservations.get(key)?.record,
    publicReservation,
  );
  yield* collect(
    "workload",
    changes.workloads,
    byName,
    (key) => base.workloads.get(key)?.record,
    publicWorkload,
  );
  return edits;
}
