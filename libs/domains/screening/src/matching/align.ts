import { likenessOf, type Likeness } from './likeness.js';
import { joinWords, type Word } from './words.js';

/** Words of the screened text and of a listed name that are taken for each other, by their positions. */
export interface Pair extends Likeness {
  screened: number[];
  listed: number[];
}

const INITIAL: Likeness = { how: 'initial', doubt: 0.12 };
const NUMBER: Likeness = { how: 'number', doubt: 0.2 };
const LONGEST_JOIN = 6;
const ROMAN = /^[ivx]+$/;

/** Pairs off the words of two names, in any order, the surest first. */
export function align(screened: Word[], listed: Word[]): Pair[] {
  const pairs: Pair[] = [];
  const freeScreened: (Word | undefined)[] = [...screened];
  const freeListed: (Word | undefined)[] = [...listed];
  const take = (pair: Pair) => {
    if (!pair.screened.every((at) => freeScreened[at]) || !pair.listed.every((at) => freeListed[at])) return;
    for (const at of pair.screened) freeScreened[at] = undefined;
    for (const at of pair.listed) freeListed[at] = undefined;
    pairs.push(pair);
  };

  const possible: Pair[] = [];
  screened.forEach((word, s) =>
    listed.forEach((other, l) => {
      const likeness = likenessOfWords(word, other);
      if (likeness) possible.push({ how: likeness.how, doubt: likeness.doubt, screened: [s], listed: [l] });
    }),
  );
  for (const pair of possible) if (pair.doubt === 0) take(pair);

  for (const { one, run, doubt } of joins(freeScreened, freeListed))
    possible.push({ how: 'joined', doubt, screened: [one], listed: run });
  for (const { one, run, doubt } of joins(freeListed, freeScreened))
    possible.push({ how: 'joined', doubt, screened: run, listed: [one] });
  // An initial stands for a word only if nothing else does.
  const rank = ({ how, doubt }: Pair) => (how === 'initial' ? 1 : doubt);
  for (const pair of possible.sort((a, b) => rank(a) - rank(b))) take(pair);
  return pairs;
}

function likenessOfWords(a: Word, b: Word): Likeness | undefined {
  if (a.term.key === b.term.key) return likenessOf(a.term, b.term);
  if (a.role === 'number' || b.role === 'number') return isSerial(a) && isSerial(b) ? NUMBER : undefined;
  if (a.term.key.length === 1 || b.term.key.length === 1) {
    const standsFor = (initial: Word, word: Word) =>
      word.role === 'name' && word.term.key.startsWith(initial.term.key);
    return standsFor(a, b) || standsFor(b, a) ? INITIAL : undefined;
  }
  const likeness = likenessOf(a.term, b.term);
  // "Bin" is not "Kim", though "Compan" is "Company".
  const hasShortFiller = [a, b].some(({ role, term }) => role === 'filler' && term.key.length < 5);
  return hasShortFiller && a.role !== b.role ? undefined : likeness;
}

/** Funds and ships come in numbered series, and one of a listed series is worth a look. */
function isSerial({ role, term }: Word): boolean {
  return role === 'number' ? term.key.length <= 2 : ROMAN.test(term.key);
}

/** Where one side writes as one word what the other writes as several. */
function joins(ones: (Word | undefined)[], runs: (Word | undefined)[]) {
  const found: { one: number; run: number[]; doubt: number }[] = [];
  ones.forEach((word, one) => {
    if (!word) return;
    const { key, skeleton } = word.term;
    for (let first = 0; first < runs.length - 1; first++) {
      let letters = '';
      let consonants = '';
      for (let last = first; last < first + LONGEST_JOIN; last++) {
        const term = runs[last]?.term;
        if (!term) break;
        letters += term.key;
        consonants = joinSkeletons(consonants, term.skeleton);
        if (!key.startsWith(letters) && !skeleton.startsWith(consonants)) break;
        if (last === first || (letters !== key && consonants !== skeleton)) continue;
        const words = runs.slice(first, last + 1) as Word[];
        const likeness = likenessOf(word.term, joinWords(words).term);
        if (likeness && likeness.how !== 'shortened')
          found.push({ one, run: words.map((_, at) => first + at), doubt: likeness.doubt + 0.02 });
      }
    }
  });
  return found;
}

export function joinSkeletons(first: string, second: string): string {
  return second !== '' && first.endsWith(second.charAt(0)) ? first + second.slice(1) : first + second;
}
