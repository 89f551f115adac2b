/** Gathers the commands of an import, and counts what they do to each file's records. */
import { parseCommand } from "@/lib/model/parse";
import { pace, type Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { type Phase, PHASES, type Planner } from "./planner";
import { RowReader } from "./row-reader";
import type { Sheet } from "./sheet";
import type { SourcedCommand } from "./types";

const MOST_NAMES = 50;

type Tallies = Record<
  "added" | "changed" | "unchanged" | "missing",
  { count: number; names: string[] }
>;

/** The row that named each record of one kind. */
export type Named = Map<string, RowReader>;

function count(tallies: Tallies, outcome: keyof Tallies, name: string): void {
  if (tallies[outcome].count++ < MOST_NAMES) tallies[outcome].names.push(name);
}

export class Batch {
  private readonly byPhase = new Map<Phase, SourcedCommand[]>(PHASES.map((phase) => [phase, []]));

  commands(): SourcedCommand[] {
    return ([] as SourcedCommand[]).concat(...this.byPhase.values());
  }

  *addRows(sheet: Sheet, planner: Planner, named: Named): Steps<Tallies> {
    const tallies: Tallies = {
      added: { count: 0, names: [] },
      changed: { count: 0, names: [] },
      unchanged: { count: 0, names: [] },
      missing: { count: 0, names: [] },
    };
    yield* pace(sheet.table.rows, (row) => {
      const reader = new RowReader(sheet, row);
      const name = planner.nameOf(reader);
      if (name === undefined) return;
      const earlier = named.get(name);
      if (earlier) {
        const file = earlier.sheet === sheet ? "" : ` of ${earlier.sheet.table.file}`;
        reader.refuse(`${quoted(name)} is repeated: it is also on line ${earlier.row.line}${file}`);
        return;
      }
      named.set(name, reader);

      const plan = planner.plan(reader, name);
      if (!plan) return;
      for (const [phase, command] of plan.commands) this.byPhase.get(phase)?.push(command);
      const outcome = plan.commands.length === 0 ? "unchanged" : plan.isNew ? "added" : "changed";
      count(tallies, outcome, name);
    });
    return tallies;
  }

  *addMissing(
    planner: Planner,
    named: Named,
    file: string,
    tallies: Tallies,
    remove: boolean,
  ): Steps<void> {
    const missing = planner.missing((name) => named.has(name));
    yield* pace(missing, ({ name, removal }) => {
      count(tallies, "missing", name);
      for (const [phase, input] of remove ? removal : []) {
        this.byPhase.get(phase)?.push({ input, command: parseCommand(input), file });
      }
    });
  }
}
