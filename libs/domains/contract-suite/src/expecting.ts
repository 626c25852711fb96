import { isDeepStrictEqual } from 'node:util';
import { domain } from '@countersign/contracts';

/** The implementation answered, and not as it promises to. */
export class Broken extends Error {}

/** A check that cannot be made with what was given. */
export class Skipped extends Error {}

const MAX_SHOWN = 200;

export function expectSame(what: string, found: unknown, expected: unknown): void {
  if (isDeepStrictEqual(found, expected)) return;
  if (Array.isArray(found) && Array.isArray(expected) && found.length > 5) {
    expectSame(`the number of ${what}`, found.length, expected.length);
    found.forEach((item, index) => expectSame(`item ${index} of ${what}`, item, expected[index]));
  }
  throw new Broken(`Expected ${what} to be ${shown(expected)}, but found ${shown(found)}.`);
}

export function expectOneOf(what: string, found: unknown, allowed: unknown[]): void {
  if (allowed.some((expected) => isDeepStrictEqual(found, expected))) return;
  throw new Broken(`Expected ${what} to be ${allowed.map(shown).join(' or ')}, but found ${shown(found)}.`);
}

/** An answer in a word: "done", a rule's reason code, or a cause such as "UNDONE". */
export function wordFor(answer: domain.Outcome | undefined): string {
  if (!answer) return 'no answer';
  const { refusal } = answer;
  if (!refusal) return 'done';
  if (refusal.cause === domain.RefusalCause.RULE) return refusal.reasonCode;
  return Object.entries(domain.RefusalCause).find(([, cause]) => cause === refusal.cause)?.[0] ?? 'UNKNOWN';
}

function shown(value: unknown): string {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}...` : text;
}
