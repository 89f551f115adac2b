/**
 * Finds where each object of a JSON dump begins and ends, since a whole dump can be longer than a
 * string may be. `JSON.parse` reads each, so this need only follow strings and brackets.
 */
import type { Piece, Splitter } from "./pieces";

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = [0x5b, 0x5d, 0x7b, 0x7d];

/** The end of the text that comes just before a list of objects. */
const BEFORE_ITEMS = /(^\s*|"items"\s*:\s*)$/;

export class JsonSplitter implements Splitter {
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  /** The depth of the items, while within their list. */
  private itemDepth = 0;
  /** The present document, with a 0 in place of each item. */
  private envelope = "";
  private item: string | undefined;

  get held(): number {
    return Math.max(this.envelope.length, this.item?.length ?? 0);
  }

  *push(text: string): Generator<Piece> {
    let from = 0;
    const take = (to: number): string => text.slice(from, (from = to));
    for (let at = this.inString ? this.pastString(text, 0) : 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) at = this.pastString(text, at + 1) - 1;
      else if (code === OPEN_MAP || code === OPEN_LIST) {
        if (this.item === undefined) {
          this.envelope += take(at);
          if (this.itemDepth > 0 && this.depth === this.itemDepth) this.item = "";
          else if (
            code === OPEN_LIST &&
            this.depth < 2 &&
            BEFORE_ITEMS.test(this.envelope.slice(-200))
          )
            this.itemDepth = this.depth + 1;
        }
        this.depth++;
      } else if (code === CLOSE_MAP || code === CLOSE_LIST) {
        if (--this.depth === this.itemDepth && this.item !== undefined) {
          const item = this.item + take(at + 1);
          this.item = undefined;
          yield { text: item, before: this.envelope };
          // Kept short however many there are, and still JSON only if the commas are right.
          this.envelope = `${this.envelope.replace(/\[\s*0\s*,\s*$/, "[")}0`;
        }
        if (this.depth < this.itemDepth) this.itemDepth = 0;
        if (this.depth > 0) continue;
        yield { text: this.envelope + take(at + 1) };
        [this.envelope, this.depth] = ["", 0];
      }
    }
    if (this.item === undefined) this.envelope += take(text.length);
    else this.item += take(text.length);
  }

  *end(): Generator<Piece> {
    if (this.depth > 0) yield { text: "", isCut: true };
    else if (this.envelope.trim()) yield { text: this.envelope };
  }

  /** The position after the string's closing quote, or the end of the text. */
  private pastString(text: string, start: number): number {
    let at = start + (this.isEscaped ? 1 : 0);
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) break;
      if (code === BACKSLASH) at++;
    }
    [this.inString, this.isEscaped] = [at >= text.length, at > text.length];
    return Math.min(at + 1, text.length);
  }
}
