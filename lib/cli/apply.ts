import type { Command } from "commander";
import type { Outcome } from "@/lib/views/api/schemas";
import { BATCH_FILE_BYTES, readBatchFile } from "./batch-file";
import { Client } from "./client";
import { CommandFailure, EXIT } from "./failure";
import { addFlags, examples, givenValue, type WriteFlags, writeFlags } from "./flags";
import { inputName, readInput, STANDARD_STREAM } from "./input";
import { failWrite, outcomeLines } from "./outcome";
import { note, print, printLines } from "./output";
import { printableJson } from "./printable";
import { formatBytes, withProgress } from "./progress";

const SLOW_BYTES = 2 ** 20;

const FILE_HELP = `
The file holds a list of commands, or {commands, reason}:

  reason: Launch week
  commands:
    - type: putNode
      name: node-7
      capacity: { cpu: 16, memory: 64GiB }
    - type: setQuota
      role: web
      limit: { cpu: 48 }

The server describes every command at /api/v1/openapi.json.`;

async function apply(given: string | undefined, flags: WriteFlags): Promise<void> {
  if (given === undefined && process.stdin.isTTY) {
    throw new CommandFailure(EXIT.usage, "Name a file of commands, or pipe one in.");
  }
  const file = given ?? STANDARD_STREAM;
  const client = new Client(flags);
  const bytes = await readInput(file, BATCH_FILE_BYTES);
  // The parser cannot pause to redraw a line of progress.
  if (process.stderr.isTTY && bytes.length > SLOW_BYTES)
    note([`Reading ${formatBytes(bytes.length)}...`]);
  const batch = readBatchFile(inputName(file), bytes);
  const { reason = batch.body.reason, digest = batch.body.digest, dryRun = false } = flags;
  const body = JSON.stringify({ ...batch.body, reason, digest });
  const cluster = await client.cluster();

  const outcome = await withProgress(dryRun ? "Trying" : "Applying", async () => {
    const headers = { "content-type": "application/json" };
    const reply = await client.write(cluster, "changes", flags, body, headers);
    return client.json<Outcome>(reply, "effects");
  }).catch((error: unknown) =>
    failWrite(error, cluster, flags, ({ error: { command, field, message, code } }) => {
      const isInFile = command !== undefined || code === "invalid";
      return [isInFile ? `${batch.locate({ command, field })}: ${message}` : message];
    }),
  );
  if (flags.json) await print(printableJson(outcome));
  else await printLines(outcomeLines(outcome, cluster, dryRun));
}

export function addApply(program: Command): void {
  addFlags(program.command("apply"), writeFlags())
    .description("apply a JSON or YAML file of commands, all or nothing")
    .argument("[file]", "the file; - or none for standard input", givenValue)
    .addHelpText("after", FILE_HELP)
    .addHelpText(
      "after",
      examples(
        "apportion apply plan.yaml --dry-run",
        'apportion apply plan.yaml --reason "Launch week" --idempotency-key launch-1',
        `echo '[{"type": "setWeight", "role": "web", "weight": 2}]' | apportion apply`,
      ),
    )
    .action(apply);
}
