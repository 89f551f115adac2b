/**
 * Finds where each object of a JSON dump begins and ends, since a whole dump can be longer than a
 * string may be. `JSON.parse` reads each, so this need only follow strings and brackets.
 */
import type { Piece, Splitter } from "./pieces";

const [OPEN_LIST, OPEN_MAP] = [0x5b, 0x7b];

/** Up to a string's closing quote, or to the end of the text or a last backslash there. */
const WITHIN_STRING = /[^"\\]*(?:\\[^][^"\\]*)*/y;

/** Up to a bracket, or to the opening quote of a string that has escapes or does not end in this text. */
const PLAIN = /[^"[\]{}]*(?:"[^"\\]*"[^"[\]{}]*)*/y;

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : text.length;
}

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
    for (
      let at = this.bracketFrom(text, 0);
      at < text.length;
      at = this.bracketFrom(text, at + 1)
    ) {
      const code = text.charCodeAt(at);
      if (code === OPEN_MAP || code === OPEN_LIST) {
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
      } else {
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

  /** The position of the next bracket outside a string, or the end of the text. */
  private bracketFrom(text: string, start: number): number {
    for (let at = start; at < text.length; at++) {
      if (this.isEscaped) {
        this.isEscaped = false;
        continue;
      }
      at = endOf(this.inString ? WITHIN_STRING : PLAIN, text, at);
      if (text[at] === '"') this.inString = !this.inString;
      else if (!this.inString) return at;
      else this.isEscaped = text[at] === "\\";
    }
    return text.length;
  }
}
