import { type Command, InvalidArgumentError, Option } from "commander";
import { ownEntries } from "@/lib/formats/service-fabric/nodes";
import type { CommandInput } from "@/lib/model/commands";
import { describeAmounts } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import type { Labels } from "@/lib/model/records";
import { scaleOf } from "@/lib/model/resources";
import type { ClusterItem, NodeItem, Outcome } from "@/lib/views/api/schemas";
import { Client } from "./client";
import { CommandFailure, EXIT } from "./failure";
import { addFlags, examples, valueFlag, type WriteFlags, writeFlags } from "./flags";
import { detectMachine, type Machine } from "./machine";
import { failWrite, outcomeLines } from "./outcome";
import { print, printLines } from "./output";
import { printableJson } from "./printable";

interface JoinFlags extends WriteFlags {
  readonly name?: string;
  readonly nodeType?: string;
  readonly faultDomain?: string;
  readonly upgradeDomain?: string;
  readonly label?: Labels;
}

function addLabel(text: string, earlier: Labels = {}): Labels {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as key=value.");
  return { ...earlier, [text.slice(0, at).trim()]: text.slice(at + 1).trim() };
}

/** `putNode` replaces a node, so all that joining does not set is given again. */
function joinCommand(
  machine: Machine,
  flags: JoinFlags,
  current: NodeItem | undefined,
  nodeTypes: ClusterItem["nodeTypes"],
): CommandInput {
  const nodeType = flags.nodeType ?? current?.nodeType;
  const left = nodeTypes.find(({ name }) => name === current?.nodeType && name !== nodeType);
  return {
    type: "putNode",
    name: flags.name ?? machine.name,
    machine: { ...ownEntries(current?.machine, left?.machine), ...machine.size },
    os: machine.os ?? current?.os,
    nodeType,
    faultDomain: flags.faultDomain ?? current?.faultDomain,
    upgradeDomain: flags.upgradeDomain ?? current?.upgradeDomain,
    labels: { ...ownEntries(current?.labels, left?.labels), ...flags.label },
    capacity: ownEntries(current?.capacity, left?.capacity),
    ports: current?.ports.slice(),
    taints: current?.taints.slice(),
    agentId: current?.agentId,
  };
}

async function join(flags: JoinFlags): Promise<void> {
  const client = new Client(flags);
  const machine = detectMachine();
  const { name = machine.name, nodeType, reason, digest, dryRun = false } = flags;
  const cluster = await client.cluster();
  const { nodeTypes } = await client.json<ClusterItem>(
    await client.send(apiPath(cluster)),
    "nodeTypes",
  );
  if (nodeType !== undefined && !nodeTypes.some((type) => type.name === nodeType)) {
    const known = nodeTypes.map((type) => type.name).join(", ") || "none";
    throw new CommandFailure(
      EXIT.notFound,
      `There is no node type "${nodeType}". ${cluster} has ${known}.`,
    );
  }
  const nodes = await client.list<NodeItem>(apiPath(cluster, "nodes"), { node: name });
  const current = nodes.find((node) => node.name === name);
  const body = JSON.stringify({
    commands: [joinCommand(machine, flags, current, nodeTypes)],
    reason,
    digest,
  });
  const outcome = await client
    .write(cluster, "changes", flags, body, { "content-type": "application/json" })
    .then((reply) => client.json<Outcome>(reply, "effects"))
    .catch((error: unknown) =>
      failWrite(error, cluster, flags, ({ error: { field, detail } }) => [
        field ? `${field}: ${detail}` : detail,
      ]),
    );
  if (flags.json) return void (await print(printableJson(outcome)));
  const { cpu, memory } = machine.size;
  const size = describeAmounts({ cpu: cpu * scaleOf("cpu"), memory: memory * scaleOf("memory") });
  await printLines([
    `${current ? "Known" : "New"} node ${name}: ${size}${machine.os ? `, ${machine.os}` : ""}`,
    ...outcomeLines(outcome, cluster, dryRun),
  ]);
}

export function addJoin(program: Command): void {
  addFlags(program.command("join"), [
    valueFlag("--name <name>", "the node's name (default: the host name)"),
    valueFlag("--node-type <type>", "one of the cluster's node types"),
    valueFlag("--fault-domain <path>", "its fault domain, such as fd:/dc1/rack2"),
    valueFlag("--upgrade-domain <name>", "its upgrade domain"),
    new Option("--label <key=value>", "a label; may be repeated").argParser(addLabel),
    ...writeFlags(),
  ])
    .summary("register this machine as a node")
    .description(
      "Detect this machine's cores and memory, and register it as a node. Joining again keeps what the flags do not set.",
    )
    .addHelpText(
      "after",
      examples(
        "apportion join --cluster prod --dry-run",
        "apportion join --cluster prod --node-type Backend --fault-domain fd:/dc1/r2 --label ssd=true",
      ),
    )
    .action(join);
}
