/** How well a name answers what was typed. The server ranks records by it, and the browser pages and actions. */

export const SEARCHED_KINDS = ["role", "workload", "node", "cluster"] as const;

/** The best first. */
export const MATCHES = ["exact", "prefix", "word", "part"] as const;
export type Match = (typeof MATCHES)[number];

export function wordsIn(text: string): string[] {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

const IN_WORD = /[\p{L}\p{N}]/u;

function startsWord(name: string, word: string): boolean {
  for (let at = name.indexOf(word); at >= 0; at = name.indexOf(word, at + 1)) {
    if (!IN_WORD.test(name.charAt(at - 1))) return true;
  }
  return false;
}

/** A name must hold every word typed, in any case and order. Nothing typed is a prefix of any name. */
export function matcherFor(typed: string): (name: string) => Match | undefined {
  const words = wordsIn(typed);
  const whole = words.join(" ");
  return (written) => {
    const name = written.toLowerCase();
    if (!words.every((word) => name.includes(word))) return undefined;
    if (name.startsWith(whole)) return name === whole ? "exact" : "prefix";
    return words.every((word) => startsWord(name, word)) ? "word" : "part";
  };
}
