import { Readable } from "node:stream";
import { type Command, Option } from "commander";
import { formatNumber } from "@/lib/model/format";
import { apiPath, queryString } from "@/lib/model/paths";
import { Client, CLUSTERS_PATH } from "./client";
import { addFlags, examples, type ServerFlags, serverFlags, wholeNumber } from "./flags";
import { STANDARD_STREAM } from "./input";
import { type FilterFlags, FILTERS, queryOf, sortFlag } from "./list-filters";
import { CLUSTERS, type List, LISTS } from "./lists";
import { note, print, printLines, save } from "./output";
import { printableJson } from "./printable";
import { withProgress } from "./progress";
import { tableLines } from "./table";

interface GetFlags extends ServerFlags {
  readonly json?: boolean;
  readonly csv?: boolean;
  readonly limit?: number;
}

async function get(list: List, filters: FilterFlags, flags: GetFlags): Promise<void> {
  const client = new Client(flags);
  const path =
    list.name === CLUSTERS.name ? CLUSTERS_PATH : apiPath(await client.cluster(), list.name);
  const query = queryOf(filters);
  const status = `Reading ${list.name}`;
  if (flags.csv && !list.csv) {
    const reply = await client.send(path + queryString({ ...query, format: "csv" }));
    return save(STANDARD_STREAM, status, client.stream(reply, "text/csv"));
  }

  const items = await withProgress(status, (tell) =>
    client.list<never>(path, query, flags.limit, (read) =>
      tell(`${status}: ${formatNumber(read)}`),
    ),
  );
  if (flags.json) await print(printableJson(items));
  else if (flags.csv) await save(STANDARD_STREAM, status, Readable.from([list.csv?.(items)]));
  else if (items.length > 0) await printLines(tableLines(list.columns(items), items));
  else note([`No ${list.name} found.`]);
}

export function addGet(program: Command): void {
  const parent = addFlags(program.command("get"), [
    new Option("--json", "print a JSON list, in cores and MiB").conflicts("csv"),
    new Option("--csv", "print CSV, as the dashboard downloads it"),
    new Option("--limit <count>", "print only the first so many (default: all)")
      .argParser(wholeNumber)
      .conflicts("csv"),
    ...serverFlags(),
  ])
    .description("print a list as a table, JSON or CSV")
    .usage("<list> [options]")
    .commandsGroup("Lists:")
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      "after",
      examples(
        "apportion get nodes --cluster prod",
        "apportion get workloads --pending --json",
        "apportion get tasks --help    (the filters of one list)",
      ),
    );
  for (const list of LISTS) {
    const { name, description, example, filters = [], sorts } = list;
    addFlags(parent.command(name), [
      ...filters.map((filter) => FILTERS[filter]()),
      ...(sorts ? [sortFlag(sorts)] : []),
    ])
      .description(description)
      .addHelpText("after", examples(`apportion get ${name} ${example}`))
      .action((chosen: FilterFlags) => get(list, chosen, parent.opts()));
  }
}
