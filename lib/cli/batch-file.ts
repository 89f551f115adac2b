/** A file of commands. JSON is also YAML, so one parser reads both and knows every line. */
import { type Document, isMap, isNode, isSeq, LineCounter, parseAllDocuments, visit } from "yaml";
import { readText } from "@/lib/formats/text";
import type { Place } from "@/lib/model/refusal";
import { CommandFailure, EXIT } from "./failure";

/** The parser takes about 90 times a file's size in memory. */
export const BATCH_FILE_BYTES = 8 * 2 ** 20;

const EXCERPT_LENGTH = 40;
const SHAPE = 'a list of commands, or an object with the list in "commands"';

export interface BatchFile {
  /** The body of a request for changes, for the server to validate. */
  readonly body: Readonly<Record<string, unknown>>;
  /** "plan.yaml:12", as near to the place as the file goes. */
  locate(place: Place): string;
}

function invalid(where: string, message: string): CommandFailure {
  return new CommandFailure(EXIT.invalid, `${where}: ${message}`);
}

function textOf(name: string, bytes: Uint8Array): string {
  const error = (message: string, line?: number): never => {
    throw invalid(`${name}:${line}`, `${message}.`);
  };
  return readText(bytes, { error }) as string;
}

/** The first fault in the file, as its offset and a sentence. */
function faultIn(document: Document.Parsed, text: string): [number, string] | undefined {
  const [error] = [...document.errors, ...document.warnings];
  if (error?.code === "BAD_ALIAS" && text[error.pos[0]] === "*") {
    return [error.pos[0], 'YAML reads a bare * as an alias. Write "*" in quotes.'];
  }
  if (error) {
    const [at] = error.pos;
    const [excerpt] = text.slice(at, at + EXCERPT_LENGTH).split("\n");
    const place = excerpt ? `, at ${JSON.stringify(excerpt)}` : "";
    return [at, `This is not valid JSON or YAML: ${error.message}${place}.`];
  }
  let fault: [number, string] | undefined;
  visit(document, {
    // JSON would carry these as null, which clears a value.
    Scalar(_, { value, source, range }) {
      if (typeof value !== "number" || Number.isFinite(value)) return;
      fault ??= [range?.[0] ?? 0, `${source} is not a finite number.`];
    },
  });
  return fault;
}

/** The parser calls itself for each level, and sets no limit of its own. */
function unlessTooDeep<Result>(name: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError
      ? invalid(name, "This is nested too deeply to be read.")
      : error;
  }
}

export function readBatchFile(name: string, bytes: Uint8Array): BatchFile {
  const text = textOf(name, bytes);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): string => `${name}:${lineCounter.linePos(offset).line}`;
  const documents = unlessTooDeep(name, () => {
    const options = { lineCounter, prettyErrors: false, merge: true, logLevel: "error" } as const;
    const parsed = parseAllDocuments(text, options);
    for (const document of parsed) {
      const fault = faultIn(document, text);
      if (fault) throw invalid(lineAt(fault[0]), fault[1]);
    }
    return parsed;
  });

  const [document, second] = documents.filter(
    ({ contents }) => contents && contents.range[0] < contents.range[1],
  );
  if (!document) throw invalid(name, `This is empty. It must hold ${SHAPE}.`);
  if (second) {
    const message = "A second document starts here. Put all the commands in one list.";
    throw invalid(lineAt(second.range[0]), message);
  }
  const isList = isSeq(document.contents);
  if (!isList && !(isMap(document.contents) && document.has("commands"))) {
    throw invalid(lineAt(document.range[0]), `The file must hold ${SHAPE}.`);
  }

  let value;
  try {
    // Through JSON, which refuses an alias that holds itself.
    value = JSON.parse(JSON.stringify(document.toJS()));
  } catch (error) {
    throw invalid(name, `${(error as Error).message.split("\n")[0]}.`);
  }
  return {
    body: isList ? { commands: value } : value,
    locate({ command, field }) {
      const list = isList ? [] : ["commands"];
      const path = [
        ...(command === undefined ? [] : [...list, command]),
        ...(field?.split(".") ?? []),
      ];
      for (; path.length > 0; path.pop()) {
        const node = document.getIn(path, true);
        if (isNode(node) && node.range) return lineAt(node.range[0]);
      }
      return name;
    },
  };
}
