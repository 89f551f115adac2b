/** Turns the files and flags of `import` into the form that the server takes. */
import path from "node:path";
import { InvalidArgumentError, Option } from "commander";
import { kindOf } from "@/lib/model/file-kinds";
import { CSV_KINDS, type CsvKind, type Diagnostic } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { CommandFailure, EXIT } from "./failure";
import { givenValue, valueFlag, type WriteFlags } from "./flags";
import { filesIn } from "./folder";
import { type Opened, peekInput, readAll, STANDARD_STREAM } from "./input";
import { formatBytes } from "./progress";

/** Each is a flag, and a field of the form under the same name. */
export const IMPORT_OPTIONS = [
  "role",
  "roleColumn",
  "machine",
  "application",
  "parameterFile",
  "parameters",
  "scheduler",
  "nestUnder",
  "removeMissing",
  "replace",
  "decimal",
  "dateOrder",
  "reason",
  "digest",
] as const;

export type ImportFlags = WriteFlags &
  Partial<Record<CsvKind, readonly string[]>> &
  Partial<Record<(typeof IMPORT_OPTIONS)[number], string | true>>;

export interface Upload {
  readonly form: FormData;
  readonly bytes: number;
  /** Of the files that were read here. With an error, nothing can be sent. */
  readonly diagnostics: readonly Diagnostic[];
  /** The path that the user gave for the file that the server knows by this name. */
  pathOf(name: string): string;
}

/** "cpu=16,memory=64GiB" as the JSON that the server takes. The server reads the units. */
export function machineJson(text: string): string {
  if (text.trimStart().startsWith("{")) return text;
  const amounts = new Map<string, string>();
  for (const pair of text.split(",")) {
    const [resource, amount, ...rest] = pair.split("=").map((part) => part.trim());
    if (!resource || !amount || rest.length > 0 || amounts.has(resource)) {
      throw new InvalidArgumentError("Give each resource once, as in cpu=16,memory=64GiB.");
    }
    amounts.set(resource, amount);
  }
  return JSON.stringify(Object.fromEntries(amounts));
}

/** Adds "Name=value", or a JSON map, to the JSON of the flags before it. */
function parametersJson(text: string, earlier: string = "{}"): string {
  const at = text.indexOf("=");
  try {
    const isPair = at > 0 && !text.trimStart().startsWith("{");
    const added: unknown = isPair
      ? { [text.slice(0, at).trim()]: text.slice(at + 1) }
      : JSON.parse(text);
    if (added?.constructor === Object) return JSON.stringify({ ...JSON.parse(earlier), ...added });
  } catch {
    // Refused below.
  }
  throw new InvalidArgumentError("Give Name=value, or a JSON map.");
}

export function nestUnderFlag(): Option {
  return valueFlag(
    "--nest-under <label>",
    "the label of Kubernetes namespaces that names the role above each",
  );
}

export function importFlags(): Option[] {
  return [
    ...CSV_KINDS.map((kind) =>
      new Option(`--${kind} <file>`, `a CSV file of ${kind}; may be repeated`).argParser(
        (file: string, earlier: string[] = []) => [...earlier, givenValue(file)],
      ),
    ),
    valueFlag("--role <role>", "the role of an application's services, and of rows that name none"),
    valueFlag("--role-column <header>", "the column that holds each row's role"),
    new Option(
      "--machine <amounts>",
      "the size of nodes that the file gives none: cpu=16,memory=64GiB",
    ).argParser(machineJson),
    valueFlag(
      "--application <name>",
      "the name of a Service Fabric application, in place of its own",
    ),
    valueFlag("--parameter-file <name>", "which of its parameter files to use, or none"),
    new Option("--parameters <values>", "Name=value, or a JSON map; may be repeated").argParser(
      parametersJson,
    ),
    valueFlag("--scheduler <name>", "the Marathon that runs the apps; marathon by default"),
    nestUnderFlag(),
    new Option("--decimal <mark>", "settles numbers such as 1,234").choices(["point", "comma"]),
    new Option("--date-order <order>", "settles dates such as 01/02/2031").choices(["dmy", "mdy"]),
    new Option("--remove-missing", "remove what the cluster has and the files do not"),
    new Option("--replace", "let an export or a snapshot replace a cluster that is not empty"),
  ];
}

export async function uploadOf(others: readonly string[], flags: ImportFlags): Promise<Upload> {
  const files: { field: string; file: string; sentAs?: string }[] = [
    ...CSV_KINDS.flatMap((field) => (flags[field] ?? []).map((file) => ({ field, file }))),
    ...(await Promise.all(others.map(filesIn))).flat().map((one) => ({ field: "file", ...one })),
  ];
  if (files.length === 0) {
    const message = "Name a file to import, as in `apportion import --nodes nodes.csv`.";
    throw new CommandFailure(EXIT.usage, message);
  }
  if (files.filter(({ file }) => file === STANDARD_STREAM).length > 1) {
    throw new CommandFailure(EXIT.usage, "Only one file can come from standard input.");
  }

  const form = new FormData();
  const paths = new Map<string, string>();
  let bytes = 0;
  const dumps: Opened[] = [];
  const add = (
    field: string,
    content: Buffer<ArrayBuffer>,
    given: string,
    sentAs?: string,
  ): void => {
    if ((bytes += content.length) > LIMITS.uploadBytes) {
      const message = `Together the files are past the limit of ${formatBytes(LIMITS.uploadBytes)}.`;
      throw new CommandFailure(EXIT.invalid, message);
    }
    // The audit trail keeps the name, so the folders go only when two files need telling apart.
    const short = sentAs ?? path.basename(given);
    const name = paths.has(short) ? path.resolve(given) : short;
    paths.set(name, given);
    form.append(field, new Blob([content]), name);
  };
  for (const { field, file, sentAs } of files) {
    const opened = await peekInput(file);
    if (field === "file" && kindOf(file, opened.head) === "kubernetes") dumps.push(opened);
    else add(field, await readAll(opened, LIMITS.uploadBytes), opened.name, sentAs);
  }
  const [dump] = dumps;
  const reduced =
    dump &&
    (await (await import("./kubernetes-files")).reduceDumps(dumps, flags.nestUnder?.toString()));
  if (dump && reduced?.content) add("file", reduced.content, dump.name);
  for (const option of IMPORT_OPTIONS) {
    if (dump && option === "nestUnder") continue;
    if (flags[option] !== undefined) form.set(option, String(flags[option]));
  }
  // The server knows a parameter file by the name that it was sent under.
  const chosen = [...paths].find(
    ([, given]) => path.resolve(given) === path.resolve(String(flags.parameterFile)),
  );
  if (chosen) form.set("parameterFile", chosen[0]);
  return {
    form,
    bytes,
    diagnostics: reduced?.diagnostics ?? [],
    pathOf: (name) => paths.get(name) ?? name,
  };
}
