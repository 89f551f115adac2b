/** Prints the benchmark's table. docs/benchmarks.md has the method in full. */
import { cpus, loadavg, totalmem, type } from "node:os";
import { parseArgs } from "node:util";
import { formatNumber } from "@/lib/model/format";
import { startPostgres } from "@/lib/store/testing/postgres-server";
import { automatic } from "./automatic";
import { browser } from "./browser";
import { edits, extremes, growth, packing, placement, restore } from "./engine";
import { history } from "./history";
import { kubernetes } from "./kubernetes";
import { printRow, type Row } from "./measure";
import { peer } from "./peer";
import { questions } from "./questions";
import { rebalance } from "./rebalance";
import { replay } from "./replay";
import { server } from "./server";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    kubernetes: { type: "string" },
    postgres: { type: "boolean", default: false },
    "every-row": { type: "boolean", default: false },
  },
});

async function* wholeServer(): AsyncGenerator<Row> {
  const postgres = options.postgres ? await startPostgres() : undefined;
  try {
    const newDatabase = postgres && (() => postgres.createDatabase());
    yield* server({ newDatabase, everyRow: options["every-row"] });
  } finally {
    await postgres?.destroy();
  }
}

type Section = () => Iterable<Row> | AsyncIterable<Row>;

// The engine comes last, so that collecting its garbage cannot disturb a server's timings.
const USUAL = {
  server: wholeServer,
  browser,
  questions,
  automatic,
  replay,
  history,
  kubernetes,
  openb: () => peer(options.kubernetes),
  placement,
  growth,
  packing,
  rebalance,
};
const SECTIONS = new Map<string, Section>(Object.entries({ ...USUAL, edits, restore, extremes }));

const sections = (positionals.length > 0 ? positionals : Object.keys(USUAL)).map((name) => {
  const section = SECTIONS.get(name);
  if (section) return section;
  throw new Error(`There is no section "${name}"; choose from ${[...SECTIONS.keys()].join(", ")}.`);
});

console.log(`Machine: ${cpus().length} × ${cpus()[0]?.model}, ${formatNumber(totalmem() / 2 ** 30)} GiB, ${type()}, Node ${process.version}, load ${formatNumber(loadavg()[0] ?? 0, 1)}.
Large is 5,000 uneven nodes and 150,000 tasks in 15,000 workloads and 1,000 nested roles, seeded.
Contended adds quotas, reservations and more demand than room.
Server figures are the production build on ${options.postgres ? "PostgreSQL" : "SQLite"}, timed by a client on loopback; each p95 is of 40 requests.
Engine figures are CPU time of every thread; a rate of placement is the median of 5 passes.

| Measure | Result | Target |
| --- | --- | --- |`);
for (const section of sections) {
  for await (const row of section()) printRow(row);
}
