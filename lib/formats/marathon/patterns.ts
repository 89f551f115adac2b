/** The regular expressions of LIKE and UNLIKE, as far as they stand for a list of values and prefixes. */
import { LIMITS } from "@/lib/model/limits";

/** Ends a value that is only a prefix. */
export const ANY_REST = "\0";

/** Stands for a dot that is not escaped, until the whole value is known. */
const LONE_DOT = "\u0001";
/** A whole IPv4 address, or at least two numbers of one before any rest. */
const ADDRESS = new RegExp(`^\\d+(\\.\\d+){3}$|^\\d+(\\.\\d+){1,3}\\.?${ANY_REST}$`);
/** A name with a domain, which unlike the 1 of `node.1` begins with a letter; or an address's first number. */
const HOST = new RegExp(`^([\\w-]+\\.)+[a-z][\\w-]+(\\.?${ANY_REST})?$|^\\d+\\.${ANY_REST}$`, "i");

const TOKEN = /\\[^a-z\d]|\\d|\[[^\]^\\]+\]|\.\*|\(\?:|[^]/giy;
const DIGITS = "0123456789";

class NotAList extends Error {}

function bounded(count: number): void {
  if (count > LIMITS.patternValues) throw new NotAList();
}

/** "a-c1" gives a, b, c and 1. */
function classOf(members: string): string[] {
  return [...members.matchAll(/(.)-(.)|./gs)].flatMap(([single, from, to]) => {
    if (from === undefined || to === undefined) return [single];
    const length = to.charCodeAt(0) - from.charCodeAt(0) + 1;
    if (length < 1) throw new NotAList();
    bounded(length);
    return Array.from({ length }, (_, at) => String.fromCharCode(from.charCodeAt(0) + at));
  });
}

function atomOf(token: string, rest: string[], depth: number): string[] {
  if (token === "(" || token === "(?:") {
    const inner = alternativesOf(rest, depth + 1);
    if (rest.shift() !== ")") throw new NotAList();
    return inner;
  }
  if (token === ".*") return [ANY_REST];
  if (token === ".") return [LONE_DOT];
  if (token === "\\d") return [...DIGITS];
  if (token.length > 1)
    return token.startsWith("[") ? classOf(token.slice(1, -1)) : [token.slice(1)];
  if ("*+?{}[]^$\\".includes(token)) throw new NotAList();
  return [token];
}

function alternativesOf(rest: string[], depth: number): string[] {
  if (depth > LIMITS.constraintDepth) throw new NotAList();
  const done: string[] = [];
  let open = [""];
  while (rest[0] !== undefined && rest[0] !== ")") {
    const token = rest.shift() as string;
    if (token === "|") {
      done.push(...open);
      open = [""];
      continue;
    }
    const atom = atomOf(token, rest, depth);
    if (rest[0] === "?") {
      rest.shift();
      atom.push("");
    }
    bounded(done.length + open.length * atom.length);
    open = open.flatMap((start) => atom.map((end) => start + end));
  }
  return [...done, ...open];
}

/** In an address or a host's name, people mean a dot as a dot. Elsewhere it is any character. */
function withPlainDots(value: string, isHostname: boolean): string {
  const dotted = value.replaceAll(LONE_DOT, ".");
  return ADDRESS.test(dotted) || (isHostname && HOST.test(dotted)) ? dotted : value;
}

/** Undefined where the pattern is more than that. It is never run, so it cannot take long. */
export function valuesOf(pattern: string, isHostname: boolean): string[] | undefined {
  if (pattern.length > LIMITS.textLength) return undefined;
  const bare = pattern.replace(/^\^|(?<!\\)\$$/g, "");
  // No attribute is empty.
  if (bare === ".+") return [ANY_REST];
  const tokens = bare.match(TOKEN) ?? [];
  try {
    const all = alternativesOf(tokens, 0).map((one) => withPlainDots(one, isHostname));
    const values = [...new Set(all)];
    const isWhole =
      tokens.length === 0 &&
      !values.some((one) => one.includes(LONE_DOT) || one.slice(0, -1).includes(ANY_REST));
    return isWhole ? values : undefined;
  } catch (error) {
    if (error instanceof NotAList) return undefined;
    throw error;
  }
}
