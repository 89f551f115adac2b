import type { Command } from "commander";
import { apiPath } from "@/lib/model/paths";
import { Client } from "./client";
import { addFlags, examples, type ServerFlags, serverFlags, valueFlag } from "./flags";
import { STANDARD_STREAM } from "./input";
import { save } from "./output";

async function exportCluster(flags: ServerFlags & { output?: string }): Promise<void> {
  const client = new Client(flags);
  const reply = await client.send(apiPath(await client.cluster(), "export"));
  const file = flags.output ?? STANDARD_STREAM;
  await save(file, "Exporting", client.stream(reply, "application/json"));
}

export function addExport(program: Command): void {
  addFlags(program.command("export"), [
    valueFlag("-o, --output <file>", "where to write it (default: standard output)"),
    ...serverFlags(),
  ])
    .description("write one cluster as a JSON file that import takes back")
    .addHelpText(
      "after",
      examples(
        "apportion export --cluster prod --output prod.json",
        "apportion export --cluster prod | apportion import --cluster what-if -",
      ),
    )
    .action(exportCluster);
}
