/** Placement constraints, in Service Fabric's expression language and a little more. docs/rules.md has the grammar. */
import { LIMITS } from "./limits";
import type { Parsed } from "./refusal";

const COMPARISONS = ["==", "!=", ">=", "<=", ">", "<", "!^", "^"] as const;
export type Comparison = (typeof COMPARISONS)[number];

export type Expression =
  | {
      readonly kind: "test";
      readonly property: string;
      readonly comparison: Comparison;
      readonly literal: string;
    }
  /** With neither `values` nor an integer to be `past`, any will do. Unlike a test, it has an answer for a node that lacks the property. */
  | {
      readonly kind: "member";
      readonly property: string;
      readonly values?: readonly string[];
      readonly past?: readonly [side: "gt" | "lt", bound: bigint];
    }
  | { readonly kind: "not"; readonly operand: Expression }
  | { readonly kind: "and" | "or"; readonly operands: readonly Expression[] };

interface Token {
  readonly text: string;
  readonly isWord: boolean;
  /** From 1. */
  readonly position: number;
}

const SYMBOL = /(&&|\|\||[=!<>]=|!?\^(?:P(?=\s))?|[()!<>=&|~])/;

/** What people write by mistake, or Service Fabric keeps for itself. */
const REFUSED_SYMBOLS = new Map([
  ["=", 'write "==" to compare'],
  ["&", 'write "&&" for "and"'],
  ["|", 'write "||" for "or"'],
  ["~", '"~" is not supported'],
  ["^P", '"^P", a test for primaries alone, is not supported'],
  ["!^P", '"!^P", a test for primaries alone, is not supported'],
]);

class Fault extends Error {
  constructor(position: number, cause: string) {
    super(`At character ${position}: ${cause}`);
  }
}

function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  let offset = 0;
  source.split(SYMBOL).forEach((piece, at) => {
    const text = piece.trim();
    const position = offset + piece.indexOf(text) + 1;
    const isWord = at % 2 === 0;
    const refusal = isWord ? undefined : REFUSED_SYMBOLS.get(text);
    if (refusal) throw new Fault(position, refusal);
    if (text) tokens.push({ text, isWord, position });
    offset += piece.length;
  });
  return tokens;
}

export function integerIn(text: string): bigint | undefined {
  return /^[+-]?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
}

class Parser {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly end: number,
  ) {}

  whole(): Expression {
    const expression = this.either();
    if (this.next) throw this.expected('"&&", "||" or the end');
    return expression;
  }

  private get next(): Token | undefined {
    return this.tokens[this.at];
  }

  private either(): Expression {
    return this.chain("or", "||", () => this.chain("and", "&&", () => this.operand()));
  }

  private chain(kind: "and" | "or", symbol: string, operand: () => Expression): Expression {
    const first = operand();
    const operands = [first];
    while (this.takes(symbol)) operands.push(operand());
    return operands.length === 1 ? first : { kind, operands };
  }

  private operand(): Expression {
    if (this.takes("!")) {
      if (this.next?.isWord && this.next.text !== "exists")
        throw this.expected('"(", since "!" binds tighter than a comparison');
      return { kind: "not", operand: this.nested(() => this.operand()) };
    }
    if (!this.takes("(")) return this.test();
    const inner = this.nested(() => this.either());
    if (!this.takes(")")) throw this.expected('")"');
    return inner;
  }

  private test(): Expression {
    const property = this.word("the name of a property");
    const [, subject, operator] = /^(.*\S)\s+(in|notin|gt|lt)$/s.exec(property) ?? [];
    if (property === "exists" && this.takes("(")) {
      return { kind: "member", property: this.enclosed("the name of a property") };
    }
    if (subject !== undefined && this.takes("(")) {
      if (operator === "gt" || operator === "lt") {
        const bound = integerIn(this.next?.text ?? "");
        if (bound === undefined) throw this.expected("an integer");
        this.enclosed("an integer");
        return { kind: "member", property: subject, past: [operator, bound] };
      }
      const values = this.enclosed("a list of values").split(",");
      const member: Expression = {
        kind: "member",
        property: subject,
        values: values.map((value) => value.trim()),
      };
      return operator === "in" ? member : { kind: "not", operand: member };
    }
    const comparison = COMPARISONS.find((symbol) => this.takes(symbol));
    if (!comparison) throw this.expected('a comparison such as "=="');
    return { kind: "test", property, comparison, literal: this.word("a value") };
  }

  private enclosed(what: string): string {
    const text = this.word(what);
    if (!this.takes(")")) throw this.expected('")"');
    return text;
  }

  private nested(parse: () => Expression): Expression {
    if (++this.depth > LIMITS.constraintDepth) {
      const cause = `this is past the limit of ${LIMITS.constraintDepth} levels of nesting`;
      throw new Fault(this.next?.position ?? this.end, cause);
    }
    const expression = parse();
    this.depth--;
    return expression;
  }

  private word(what: string): string {
    const token = this.next;
    if (!token?.isWord) throw this.expected(what);
    this.at++;
    return token.text;
  }

  private takes(symbol: string): boolean {
    if (this.next?.isWord !== false || this.next.text !== symbol) return false;
    this.at++;
    return true;
  }

  private expected(what: string): Fault {
    const found = this.next ? `"${this.next.text.slice(0, 40)}"` : "the end";
    return new Fault(this.next?.position ?? this.end, `expected ${what}, but found ${found}`);
  }
}

/** An empty constraint has no expression, and matches every node. */
export function parseConstraint(source: string): Parsed<Expression | undefined> {
  try {
    const tokens = tokensOf(source);
    const end = source.trimEnd().length + 1;
    return { ok: true, value: tokens.length > 0 ? new Parser(tokens, end).whole() : undefined };
  } catch (error) {
    if (error instanceof Fault) return { ok: false, problem: error.message };
    throw error;
  }
}

export function propertiesIn(expression: Expression | undefined): string[] {
  if (!expression) return [];
  if ("property" in expression) return [expression.property];
  const operands = expression.kind === "not" ? [expression.operand] : expression.operands;
  return [...new Set(operands.flatMap(propertiesIn))];
}

/** Whether the text can stand in an expression as a property, or as one value of a list. */
export function isPlainWord(text: string): boolean {
  return text !== "" && text === text.trim() && !SYMBOL.test(text) && !text.includes(",");
}
