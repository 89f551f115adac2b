/** The two commands that open the database themselves. Its drivers are loaded only for them. */
import { type Command, Option } from "commander";
import { addFlags, type DatabaseFlags, databaseFlags, examples, givenValue } from "./flags";

export function addBackup(program: Command): void {
  addFlags(program.command("backup"), databaseFlags())
    .summary("write the whole database to a file, while servers run")
    .description(
      "Write every cluster, with its audit trail, as it is at one moment. This opens the database itself, by the same settings as serve, and servers may keep running.",
    )
    .argument("<file>", "replaced only by a whole backup; - for standard output", givenValue)
    .addHelpText(
      "after",
      examples(
        "apportion backup monday.backup",
        "apportion backup - --data-dir ./data | gzip > monday.backup.gz",
      ),
    )
    .action(async (file: string, flags: DatabaseFlags) =>
      (await import("./database")).backUp(file, flags),
    );
}

export function addRestore(program: Command): void {
  addFlags(program.command("restore"), [
    new Option("--replace", "delete all that the database holds, even the demo"),
    ...databaseFlags(),
  ])
    .summary("load a backup into a database, all or nothing")
    .description(
      "Load a backup into SQLite or PostgreSQL, whichever it came from, all or nothing. This opens the database itself, by the same settings as serve. Running servers pick up the result.",
    )
    .argument("<file>", "the backup; - for standard input", givenValue)
    .addHelpText(
      "after",
      examples(
        "apportion restore monday.backup --replace",
        "apportion restore monday.backup --database-url postgresql://localhost/apportion",
      ),
    )
    .action(async (file: string, flags: DatabaseFlags & { replace?: boolean }) =>
      (await import("./database")).restore(file, flags),
    );
}
