import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type Command, InvalidArgumentError, Option } from "commander";
import { LIMITS } from "@/lib/model/limits";
import { apiPath } from "@/lib/model/paths";
import type { Fit } from "@/lib/views/api/fit";
import { Client } from "./client";
import { CommandFailure, EXIT } from "./failure";
import { addFlags, examples, type ServerFlags, serverFlags, valueFlag, wholeNumber } from "./flags";
import { machineJson } from "./import-form";
import { readInput } from "./input";
import { print, printLines } from "./output";
import { printableJson } from "./printable";

interface FitFlags extends ServerFlags {
  readonly count?: number;
  readonly file?: string;
  readonly role?: string;
  readonly requests?: unknown;
  readonly constraint?: string;
  readonly json?: boolean;
}

function amounts(text: string): unknown {
  const json = machineJson(text);
  try {
    return JSON.parse(json);
  } catch {
    throw new InvalidArgumentError("It is not valid JSON.");
  }
}

async function fit(workload: string | undefined, flags: FitFlags): Promise<void> {
  const { file, count, role, requests, constraint, json } = flags;
  if ((workload ?? requests ?? file) === undefined) {
    throw new CommandFailure(EXIT.usage, "Name a workload, or give --requests or --file.");
  }
  if (file !== undefined && (workload ?? requests ?? constraint) !== undefined) {
    throw new CommandFailure(EXIT.usage, "With --file, give only --count and --role.");
  }
  const question =
    file === undefined
      ? { workload, count: count ?? 1, role, requests, constraint }
      : {
          manifest: legacyHookDecode(await readInput(file, 2 * LIMITS.manifestCharacters)),
          count,
          role,
        };
  const client = new Client(flags);
  const reply = await client.send(apiPath(await client.cluster(), "fit"), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(question),
  });
  const answer = await client.json<Fit>(reply, "fit");
  if (json) await print(printableJson(answer));
  else
    await printLines([
      answer.message,
      ...(answer.warnings ?? []).map((warning) => `Note: ${warning}`),
      ...(answer.next?.reasons ?? []).map(({ message }) => `The next: ${message}`),
    ]);
  if (answer.fit < answer.count) throw new CommandFailure(EXIT.doesNotFit);
}

export function addFit(program: Command): void {
  addFlags(program.command("fit"), [
    new Option("--count <number>", "how many more tasks (default: 1, or the manifest's)").argParser(
      wholeNumber,
    ),
    valueFlag(
      "-f, --file <manifest>",
      "a Kubernetes Deployment, StatefulSet, Job or Pod; - for standard input",
    ),
    new Option("--requests <amounts>", "the size of one task: cpu=2,memory=4GiB").argParser(
      amounts,
    ),
    valueFlag("--role <role>", "whose they are (default: the workload's, or *)"),
    valueFlag("--constraint <expression>", "the nodes that they may use"),
    new Option("--json", "print the server's reply as JSON"),
    ...serverFlags(),
  ])
    .summary("ask how many more tasks would run")
    .description(
      `Ask how many more tasks would run, and what stops the next. Exits with ${EXIT.doesNotFit} unless all fit.`,
    )
    .argument("[workload]", "a workload of the cluster; without one, give --requests or --file")
    .addHelpText(
      "after",
      examples(
        "apportion fit checkout-api --count 5 && ./roll-out",
        "apportion fit --role shop/api --requests cpu=2,memory=4GiB --count 20",
        "apportion fit -f deployment.yaml && kubectl apply -f deployment.yaml",
      ),
    )
    .action(fit);
}
