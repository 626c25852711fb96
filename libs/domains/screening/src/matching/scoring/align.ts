import { joins } from './joins.js';
import { likenessOf, withinOneSlip, withinTwoSlips, type Likeness } from './likeness.js';
import type { Term } from '../reading/term.js';
import { isName, type Word } from '../reading/words.js';

/** Words of the screened text and of a listed name that are taken for each other, by their positions. */
export interface Pair extends Likeness {
  screened: number[];
  listed: number[];
}

/** The pairs so far, and the words that are in none. */
interface Pairing {
  pairs: Pair[];
  screened: (Word | undefined)[];
  listed: (Word | undefined)[];
}

const INITIAL: Likeness = { how: 'initial', doubt: 0.12 };
const NUMBER: Likeness = { how: 'number', doubt: 0.2 };
const ROMAN = /^[ivx]+$/;

/** Pairs off the words of two names, in any order, the surest first. */
export function align(screened: Word[], listed: Word[]): Pair[] {
  const possible: Pair[] = [];
  for (const [s, word] of screened.entries()) {
    for (let l = 0; l < listed.length; l++) {
      const likeness = likenessOfWords(word, listed[l] as Word);
      if (likeness) possible.push({ how: likeness.how, doubt: likeness.doubt, screened: [s], listed: [l] });
    }
  }
  const pairing: Pairing = { pairs: [], screened: [...screened], listed: [...listed] };
  for (const pair of possible) if (rankOf(pair, listed) === 0) take(pair, pairing);

  for (const { one, run, doubt } of joins(pairing.screened, pairing.listed))
    possible.push({ how: 'joined', doubt, screened: [one], listed: run });
  for (const { one, run, doubt } of joins(pairing.listed, pairing.screened))
    possible.push({ how: 'joined', doubt, screened: run, listed: [one] });
  for (const pair of possible.sort((a, b) => rankOf(a, listed) - rankOf(b, listed))) take(pair, pairing);

  const last = pairing.pairs.length >= 2 && lastPair(pairing);
  if (last) take(last, pairing);
  return pairing.pairs;
}

/** A filler may yet be part of a join, and an initial stands for a word only if nothing else does. */
function rankOf({ how, doubt, listed: positions }: Pair, listed: Word[]): number {
  if (how === 'initial') return 2;
  return how !== 'joined' && listed[positions[0] as number]?.role === 'filler' ? 1 + doubt : doubt;
}

function take(pair: Pair, { pairs, screened, listed }: Pairing): void {
  if (!pair.screened.every((at) => screened[at]) || !pair.listed.every((at) => listed[at])) return;
  for (const at of pair.screened) screened[at] = undefined;
  for (const at of pair.listed) listed[at] = undefined;
  pairs.push(pair);
}

/** Where all the other words are paired, the one that is left on each side may be any two slips apart. */
function lastPair({ screened, listed }: Pairing): Pair | undefined {
  const [[a, anotherA], [b, anotherB]] = [screened.filter(isName), listed.filter(isName)];
  if (!a || !b || anotherA || anotherB || !areDistantlyAlike(a.term, b.term)) return undefined;
  const how = a.term.script === b.term.script ? 'spelling' : 'script';
  return { how, doubt: 0.5, screened: [screened.indexOf(a)], listed: [listed.indexOf(b)] };
}

/** Where only one of the two has its vowels written, one consonant may differ. */
function areDistantlyAlike(a: Term, b: Term): boolean {
  const scripts = [a.script, b.script];
  if (scripts.includes('syllabic')) return false;
  if (a.script !== b.script && scripts.includes('vowelless'))
    return Math.min(a.skeleton.length, b.skeleton.length) >= 2 && withinOneSlip(a.skeleton, b.skeleton);
  return a.key.length + b.key.length >= 5 && withinTwoSlips(a.key, b.key);
}

function standsFor(initial: Word, word: Word): boolean {
  return isName(word) && word.term.key.startsWith(initial.term.key);
}

/** `a` is the screened word, and `b` the listed one. */
function likenessOfWords(a: Word, b: Word): Likeness | undefined {
  if (a.term.key === b.term.key) return likenessOf(a.term, b.term);
  if (a.role === 'number' || b.role === 'number') return isSerial(a) && isSerial(b) ? NUMBER : undefined;
  if (a.term.key.length === 1 || b.term.key.length === 1) {
    return standsFor(a, b) || (b.role === 'initial' && standsFor(b, a)) ? INITIAL : undefined;
  }
  const likeness = likenessOf(a.term, b.term);
  // Too many surnames begin with any three letters that are listed.
  if (likeness?.how === 'shortened' && b.term.key.length < 4) return undefined;
  // "Bin" is not "Kim", though "Compan" is "Company".
  return a.role !== b.role && (isShortFiller(a) || isShortFiller(b)) ? undefined : likeness;
}

function isShortFiller({ role, term }: Word): boolean {
  return role === 'filler' && term.key.length < 5;
}

/** Funds and ships come in numbered series, and one of a listed series is worth a look. */
function isSerial({ role, term }: Word): boolean {
  return role === 'number' ? term.key.length <= 2 : ROMAN.test(term.key);
}
