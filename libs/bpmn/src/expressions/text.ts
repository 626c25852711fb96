import type { Callable } from './library.js';
import { ExpressionError, mismatch, toDecimal, toText, type Value } from './values.js';

/** As long as a variable may be. Without a bound, each `replace` of a chain could square the length. */
const MAX_CHARACTERS = 1_000_000;

/** A regular expression that can match only one text. */
const LITERAL_PATTERN = /^(?:[^\\.[\]{}()*+?^$|]|\\[^\p{L}\d])+$/u;

export const onText =
  (method: (text: string, argument: string, ...args: Value[]) => Value): Callable =>
  (_, target = null, ...args) => {
    if (typeof target !== 'string') throw mismatch('text', target);
    return method(target, toText(args[0] ?? null), ...args);
  };

/** The methods of Java's `String` that models use. */
export const TEXT_METHODS: [string, Callable][] = [
  ['trim', onText((text) => text.trim())],
  ['strip', onText((text) => text.trim())],
  ['isBlank', onText((text) => text.trim() === '')],
  ['length', onText((text) => text.length)],
  ['toLowerCase', onText((text) => text.toLowerCase())],
  ['toUpperCase', onText((text) => text.toUpperCase())],
  ['startsWith', onText((text, start) => text.startsWith(start))],
  ['endsWith', onText((text, end) => text.endsWith(end))],
  ['equalsIgnoreCase', onText((text, other) => text.toLowerCase() === other.toLowerCase())],
  ['concat', onText((text, more) => text + more)],
  ['indexOf', onText((text, part, _, from = 0) => text.indexOf(part, toDecimal(from).toNumber()))],
  [
    'lastIndexOf',
    onText((text, part, _, from = text.length) => text.lastIndexOf(part, toDecimal(from).toNumber())),
  ],
  ['substring', onText((text, _, from = 0, to = text.length) => slice(text, from, to))],
  ['charAt', onText((text, _, at = 0) => slice(text, at, toDecimal(at).plus(1)))],
  ['replace', onText((text, old, _, fresh = null) => replace(text, old, toText(fresh)))],
  ['split', onText((text, pattern, _, limit = 0) => split(text, pattern, toDecimal(limit).toNumber()))],
];

function slice(text: string, from: Value, to: Value): string {
  const [start, end] = [toDecimal(from).toNumber(), toDecimal(to).toNumber()];
  if (start < 0 || start > end || end > text.length)
    throw new ExpressionError('That position is outside the text.');
  return text.slice(start, end);
}

function replace(text: string, old: string, fresh: string): string {
  const parts = old ? text.split(old) : ['', ...text.split(''), ''];
  if (text.length + (parts.length - 1) * (fresh.length - old.length) > MAX_CHARACTERS)
    throw new ExpressionError(`"replace" may give ${MAX_CHARACTERS} characters.`);
  return parts.join(fresh);
}

/** As in Java, a positive limit bounds the parts, and with none the empty ones at the end are dropped. */
function split(text: string, pattern: string, limit: number): string[] {
  if (!LITERAL_PATTERN.test(pattern)) {
    throw new ExpressionError(
      '"split" takes a fixed separator, with a backslash before any of .[]{}()*+?^$|, and no other regular expression.',
    );
  }
  const separator = pattern.replace(/\\(.)/gsu, '$1');
  const parts = text.split(separator);
  if (limit > 0 && parts.length > limit) parts.push(parts.splice(limit - 1).join(separator));
  while (limit === 0 && text !== '' && parts.at(-1) === '') parts.pop();
  return parts;
}
