/** Cuts YAML into its documents, and a list of objects into its items, by their indentation. */
import type { Piece, Splitter } from "./pieces";

export class YamlSplitter implements Splitter {
  private rest = "";
  private envelope = "";
  private item = "";
  /** How an item's first line begins: unknown just after `items:`, and null outside a list. */
  private marker: string | undefined | null = null;

  get held(): number {
    return Math.max(this.rest.length, this.envelope.length, this.item.length);
  }

  *push(text: string): Generator<Piece> {
    // A last `\r` may be the first half of a line's end.
    const lines = (this.rest + text).split(/\r?\n|\r(?!$)/);
    this.rest = lines.pop() ?? "";
    for (const line of lines) yield* this.take(line);
  }

  *end(): Generator<Piece> {
    yield* this.take(this.rest.trimEnd());
    yield* this.take("---");
  }

  private *take(line: string): Generator<Piece> {
    const isBlank = /^\s*(#|$)/.test(line);
    if (this.marker === undefined && !isBlank) this.marker = /^ *- /.exec(line)?.[0] ?? null;
    if (this.marker) {
      const isFirst = line.startsWith(this.marker);
      if (!isFirst && (isBlank || line.startsWith(" "))) return void (this.item += `${line}\n`);
      if (this.item) yield { text: this.item, before: this.envelope };
      this.item = isFirst
        ? `${" ".repeat(this.marker.length)}${line.slice(this.marker.length)}\n`
        : "";
      if (isFirst) return;
      this.marker = null;
    }
    const isBreak = /^(---|\.\.\.)(\s|$)/.test(line);
    // Outputs that were appended to one file have no `---` between them.
    if (isBreak || (line.startsWith("apiVersion:") && /^apiVersion:/m.test(this.envelope))) {
      if (/^[^\S\n]*[^\s#]/m.test(this.envelope)) yield { text: this.envelope };
      this.envelope = "";
    }
    if (isBreak) return;
    this.envelope += `${line}\n`;
    if (/^items:\s*(#.*)?$/.test(line)) this.marker = undefined;
  }
}
