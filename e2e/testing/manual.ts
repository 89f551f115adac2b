/** The README and the pages of docs/, read as docs/contributing.md describes. */
import { readdirSync, readFileSync } from "node:fs";
import { anchorOf } from "@/scripts/reference/markdown";
import { inProject } from "@/scripts/support/project.js";

export interface Block {
  readonly line: number;
  readonly language: string;
  readonly text: string;
  /** The file that it stands for. */
  readonly file?: string;
  /** Why it cannot be run. */
  readonly notRun?: string;
  /** What the page shows it to print. */
  readonly output?: string;
}

export interface Page {
  /** From the project's root. */
  readonly name: string;
  /** All but the blocks. */
  readonly prose: string;
  readonly blocks: readonly Block[];
  readonly anchors: readonly string[];
}

const FENCED = /^(?:<!-- (file|not run): (\S.*) -->\n+)? *```(\w*)\n([^]*?)^ *```$/gm;
const HEADING = /^#+ (.*)$/gm;

export function readPage(name: string, source: string): Page {
  const fences = [...source.matchAll(FENCED)];
  const blocks = fences.map((fence, at): Block => {
    const [whole, mark, value, language, text] = fence;
    const next = fences[at + 1];
    const between = source.slice(fence.index + whole.length, next?.index);
    return {
      line: source.slice(0, fence.index).split("\n").length,
      language: language!,
      text: text!,
      file: mark === "file" ? value : undefined,
      notRun: mark === "not run" ? value : undefined,
      output: next?.[3] === "text" && !between.match(HEADING) ? next[4] : undefined,
    };
  });
  const prose = source.replace(FENCED, "");
  const anchors = [...prose.matchAll(HEADING)].map(([, heading]) => anchorOf(heading!));
  return { name, prose, blocks, anchors };
}

export const PAGES = [
  "README.md",
  ...readdirSync(inProject("docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
  "releases/README.md",
].map((name) => readPage(name, readFileSync(inProject(name), "utf8")));

/** In whatever language the block claims to be, so that a mislabelled one is not passed over. */
export function hasCommands({ language, text }: Block): boolean {
  return (language === "sh" ? /\b(apportion|curl)\b/ : /^(\$ )?(apportion|curl) /m).test(text);
}

/** The words after each `apportion` of a script. */
export function invocationsIn(script: string): string[][] {
  const unquoted = script.replaceAll("\\\n", " ").replace(/'[^'\n]*'|"[^"\n]*"/g, "VALUE");
  return [...unquoted.matchAll(/(?<=^|[\s(])apportion (?:-- )?([^|&;#>)\n]*)/g)].map(([, words]) =>
    words!.trim().split(/\s+/),
  );
}

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

/** Whether the output holds what a page shows of it, where `…` stands for anything. */
export function shows(shown: string, output: string): boolean {
  const parts = shown.split("…").map((part) => squeezed(part).replace(/[^\w ]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(squeezed(output));
}
