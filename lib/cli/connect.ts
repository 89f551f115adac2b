import { type Command, Option } from "commander";
import { addFlags, examples, type ServerFlags, serverFlags, valueFlag } from "./flags";
import { nestUnderFlag } from "./import-form";

export interface ConnectFlags extends ServerFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly nestUnder?: string;
  readonly replace?: boolean;
}

export function addConnect(program: Command): void {
  addFlags(program.command("connect"), [
    valueFlag(
      "--kubeconfig <file>",
      "(env: KUBECONFIG, default: ~/.kube/config, or the pod's own account)",
    ),
    valueFlag("--context <name>", "in place of the kubeconfig's current one"),
    nestUnderFlag(),
    new Option("--replace", "let the mirror replace a cluster that holds something else"),
    ...serverFlags(),
  ])
    .summary("keep a live mirror of a Kubernetes cluster")
    .description(
      "Watch a Kubernetes cluster, and keep its mirror up to date until stopped. It only reads the cluster.",
    )
    .addHelpText(
      "after",
      examples(
        "apportion connect --cluster prod",
        "apportion connect --cluster prod --context eu-1 --nest-under team",
      ),
    )
    // Kubernetes's client is large, and no other command needs it.
    .action(async (flags: ConnectFlags) => (await import("./connector/run")).connect(flags));
}
