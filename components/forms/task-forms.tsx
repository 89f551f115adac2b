"use client";

import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { EVERY_NODE, type WorkloadRecord } from "@/lib/model/records";
import { useCluster } from "../shell/cluster-context";
import { CommandForm } from "./command-form";
import { CheckField, TextField } from "./fields";
import { useForm } from "./form";
import { readReplicas } from "./values";

export function ReplicaFields({ initial }: { initial: WorkloadRecord["replicas"] }): ReactNode {
  const { values } = useForm();
  return (
    <div className="flex flex-col gap-2.5">
      <TextField
        name="replicas"
        label="Replicas"
        inputMode="numeric"
        defaultValue={initial === EVERY_NODE ? 1 : initial}
        disabled={"everyNode" in values}
      />
      <CheckField
        name="everyNode"
        label="One on every node"
        defaultChecked={initial === EVERY_NODE}
      />
    </div>
  );
}

export function ScaleForm({
  workload,
  replicas,
  setOf,
}: {
  workload: string;
  replicas: WorkloadRecord["replicas"];
  /** For a workload that keeps whole replica sets, how many partitions it has. */
  setOf?: number;
}): ReactNode {
  const down = setOf ? "the highest indexes" : "waiting tasks first";
  const whole =
    setOf && setOf > 1 ? ` Give the total over its ${counted(setOf, "partition")}.` : "";
  return (
    <CommandForm
      title={`Scale ${workload}`}
      intro={`New tasks start where there is room, and otherwise wait. Scaling down drops ${down}.${whole}`}
      submitLabel="Scale"
      done={`Scaled ${workload}.`}
      commands={(values) => [{ type: "scaleWorkload", workload, replicas: readReplicas(values) }]}
    >
      <ReplicaFields initial={replicas} />
    </CommandForm>
  );
}

export function RemoveWorkloadForm({
  workload,
  tasks,
}: {
  workload: string;
  tasks: number;
}): ReactNode {
  return (
    <CommandForm
      title={`Remove ${workload}`}
      intro={`This ends its ${counted(tasks, "task")}. Waiting work may start in the room that it leaves.`}
      submitLabel="Remove workload"
      destructive
      done={`Removed ${workload}.`}
      goTo={clusterPath(useCluster().id, ["workloads"])}
      commands={() => [{ type: "removeWorkload", workload }]}
    />
  );
}

export function FinishTaskForm({
  workload,
  index,
}: {
  workload: string;
  index: number;
}): ReactNode {
  return (
    <CommandForm
      title={`Finish task ${index} of ${workload}`}
      intro="The task ends, and the workload has one replica fewer."
      submitLabel="Finish task"
      done="Task finished."
      commands={() => [{ type: "finishTask", workload, index }]}
    />
  );
}

export function UpgradingForm({
  workload,
  upgrading,
}: {
  workload: string;
  upgrading: boolean;
}): ReactNode {
  const repairs = useCluster().settings.allowRepairsDuringUpgrade
    ? "moves its tasks only to mend a broken rule"
    : "does not move its tasks at all";
  return (
    <CommandForm
      title={upgrading ? `Mark ${workload} as upgrading` : `End the upgrade of ${workload}`}
      intro={`While it is upgrading, rebalancing ${repairs}.`}
      submitLabel={upgrading ? "Mark as upgrading" : "End upgrade"}
      done={`${workload} is ${upgrading ? "" : "no longer "}upgrading.`}
      commands={() => [{ type: "setUpgrading", workload, upgrading }]}
    />
  );
}
