import { parseExpression, parseUnaryTests } from 'feelin';
import { FeelError } from './values.js';

export interface Syntax {
  name: string;
  text: string;
  parts: Syntax[];
}

const MAX_CHARACTERS = 10_000;
const MAX_DEPTH = 200;

/** `names` are those that the parser could not tell from an expression, such as `profit and loss`. */
export function parse(source: string, kind: 'expression' | 'tests', names: string[]): Syntax {
  if (source.length > MAX_CHARACTERS)
    throw new FeelError(`An expression may have ${MAX_CHARACTERS} characters.`);
  const known = Object.fromEntries(
    [...names, 'get or else'].filter((name) => source.includes(name)).map((name) => [name, null]),
  );
  const root: Syntax = { name: '', text: source, parts: [] };
  const open = [root];
  (kind === 'tests' ? parseUnaryTests : parseExpression)(source, known, undefined).iterate({
    enter({ type, name, from, to }) {
      if (type.isError) throw new FeelError(`This is not valid FEEL at character ${from + 1}.`);
      if (type.isSkipped) return false;
      if (open.length > MAX_DEPTH) throw new FeelError(`An expression may nest ${MAX_DEPTH} deep.`);
      const syntax = { name, text: source.slice(from, to), parts: [] };
      open.at(-1)?.parts.push(syntax);
      open.push(syntax);
      return true;
    },
    leave: () => void open.pop(),
  });
  return part(root, 0);
}

export function part({ parts, name }: Syntax, index: number): Syntax {
  const found = parts.at(index);
  if (!found) throw new FeelError(`This ${name} is incomplete.`);
  return found;
}

export function nameOf({ text }: Syntax): string {
  return text.replace(/\s+/g, ' ');
}

const ESCAPES: Partial<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  '"': '"',
  "'": "'",
  '\\': '\\',
};

export function unquote({ text }: Syntax): string {
  return text
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|U(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (whole, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
    );
}
