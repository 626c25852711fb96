import { ExpressionError } from './values.js';

export interface Lexeme {
  kind: 'name' | 'number' | 'string' | 'symbol';
  text: string;
}

const LEXEME =
  /\s*(?:(?<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?)|(?<name>[\p{L}_$][\p{L}\p{N}_$]*)|(?<string>'(?:[^'\\]|\\['"\\])*'|"(?:[^"\\]|\\['"\\])*")|(?<symbol>[=!<>]=|&&|\|\||[-+*/%<>!?:.,()[\]}]))/uy;

const WORDS = new Map(
  Object.entries({
    and: '&&',
    or: '||',
    not: '!',
    eq: '==',
    ne: '!=',
    lt: '<',
    gt: '>',
    le: '<=',
    ge: '>=',
    div: '/',
    mod: '%',
    empty: 'empty',
  }),
);

/** The lexemes from `start` up to and including the closing brace. Operators that are words become symbols. */
export function scan(source: string, start: number): { lexemes: Lexeme[]; end: number } {
  const lexemes: Lexeme[] = [];
  for (let position = start; ; position = LEXEME.lastIndex) {
    LEXEME.lastIndex = position;
    const groups: Partial<Record<string, string>> | undefined = LEXEME.exec(source)?.groups;
    if (!groups) {
      const rest = source.slice(position).trim().slice(0, 20);
      throw new ExpressionError(rest ? `Cannot read "${rest}".` : 'The closing "}" is missing.');
    }
    const { number, name, string, symbol = WORDS.get(name ?? '') } = groups;
    if (symbol) lexemes.push({ kind: 'symbol', text: symbol });
    else if (name) lexemes.push({ kind: 'name', text: name });
    else if (number) lexemes.push({ kind: 'number', text: number });
    else if (string) lexemes.push({ kind: 'string', text: string.slice(1, -1).replace(/\\(.)/g, '$1') });
    if (symbol === '}') return { lexemes, end: LEXEME.lastIndex };
  }
}
