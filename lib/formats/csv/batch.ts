/** Gathers the commands of an import, and counts what they do to each file's records. */
import { parseCommand } from "@/lib/model/parse";
import { pace, type Steps } from "@/lib/model/steps";
import { type SourcedCommand, Tallies } from "../commands";
import { quoted } from "../report";
import { type MissingRecord, type Phase, PHASES, type Planner } from "./planner";
import { RowReader } from "./row-reader";
import type { Sheet } from "./sheet";

/** The row that named each record of one kind. */
export type Named = Map<string, RowReader>;

export class Batch {
  private readonly byPhase = new Map<Phase, SourcedCommand[]>(PHASES.map((phase) => [phase, []]));

  commands(): SourcedCommand[] {
    return ([] as SourcedCommand[]).concat(...this.byPhase.values());
  }

  *addRows(sheet: Sheet, planner: Planner, named: Named): Steps<Tallies> {
    const tallies = new Tallies();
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
      tallies.add(outcome, name);
    });
    return tallies;
  }

  *addRemovals(missing: readonly MissingRecord[], file: string): Steps<void> {
    yield* pace(missing, ({ removal }) => {
      for (const [phase, input] of removal) {
        this.byPhase.get(phase)?.push({ input, command: parseCommand(input), file });
      }
    });
  }
}
