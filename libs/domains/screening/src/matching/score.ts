import type { Pair } from './align.js';
import { CRAFT } from './vocabulary.js';
import { isCore, type Word } from './words.js';

/** A name with this score or more is a match. */
export const THRESHOLD = 0.8;

export interface Comparison {
  screened: Word[];
  listed: Word[];
  pairs: Pair[];
  /** The screened words are part of a sentence, so those around the name say nothing against it. */
  freeText: boolean;
  /** The kind of the listed entry. */
  kind: string;
  /** How many of the listed words, from the first, are a surname. */
  surnameWords: number;
  /** From 1 for a word that one entry has, towards 0 for one that thousands have. */
  rarityOf: (word: Word) => number;
}

const WEIGHT = { generic: 0.3, number: 0.3, initial: 0.15, filler: 0.08 };
const DOUBT_OF_A_SPARE = { name: 0.35, generic: 0.2, number: 0.35, initial: 0.05, filler: 0.01 };

/**
 * Weighs what two names share against what is in doubt, as `shared / (shared + doubt)`. So a rare name is found
 * through slips and missing words, and a common one only when it is nearly exact.
 */
export function scoreOf(comparison: Comparison): number {
  const { screened, listed, pairs, freeText } = comparison;
  const telling = pairs.filter((pair) => pair.listed.some((at) => isCore(listed[at] as Word)));
  if (telling.length === 0) return 0;
  const positions = telling.flatMap((pair) => pair.screened);
  const [first, last] = [Math.min(...positions), Math.max(...positions)];
  const spareListed = listed.filter((_, at) => !pairs.some((pair) => pair.listed.includes(at)));
  const isSpare = (at: number) => !pairs.some((pair) => pair.screened.includes(at));
  const between = screened.filter((_, at) => at > first && at < last && isSpare(at));
  const around = screened.filter((_, at) => (at < first || at > last) && isSpare(at));
  const spareScreened = freeText ? between : [...between, ...around];

  // A word more on one side is a middle name or a branch. Another word on each side is somebody else.
  if (spareListed.some(isCore) && spareScreened.some(isCore)) return 0;

  const shared = sum(pairs.map((pair) => weightOf(pair, comparison)));
  const slips = sum(pairs.map((pair) => doubtOf(pair, listed)));
  const isPartOfMore = around.some(isCore);
  const isIncomplete = spareListed.some(isCore);
  const spelledOut = telling.filter(({ how }) => how !== 'initial');
  const [only] = spelledOut;
  if (!only) return 0;
  const restsOnOneWord = spelledOut.length === 1 && (only.listed.length === 1 || only.screened.length === 1);
  if (restsOnOneWord && (isPartOfMore || isIncomplete) && !identifiesAlone(only, telling, comparison))
    return 0;

  const hasSurname = pairs.some(
    (pair) => pair.how !== 'initial' && (pair.listed[0] ?? 0) < comparison.surnameWords,
  );
  const doubt =
    slips * (freeText && isPartOfMore ? 1.5 : 1) +
    doubtOfSpares([...spareListed, ...between]) +
    (freeText ? 0 : doubtOfSpares(around.filter((word) => !isCore(word))) / 2) +
    (isPartOfMore ? doubtOfMore(slips, spareListed, between, shared) : 0) +
    (isIncomplete && spareScreened.some(({ role }) => role === 'initial') ? 0.2 : 0) +
    (comparison.surnameWords > 0 && !hasSurname ? 0.3 : 0);
  return shared / (shared + doubt);
}

/** A listed name that stands whole and exact inside a longer text is a match, however common its words. */
function doubtOfMore(slips: number, spareListed: Word[], between: Word[], shared: number): number {
  const isQuoted = slips < 0.05 && ![...spareListed, ...between].some(isCore);
  return isQuoted ? Math.min(0.15, shared / 8) : 0.2;
}

/** Whether one word is enough to go on, when one of the two sides has more. */
function identifiesAlone(pair: Pair, telling: Pair[], comparison: Comparison): boolean {
  const { screened, listed, kind, freeText, rarityOf } = comparison;
  const word = listed[pair.listed[0] as number] as Word;
  const at = pair.screened[0] as number;
  const length = sum(pair.listed.map((index) => (listed[index] as Word).term.key.length));
  const spareListed = listed.filter(isCore).length - telling.flatMap((each) => each.listed).length;
  if (pair.doubt > (length >= 8 ? 0.12 : 0.03)) return false;
  // "V. Putin" for "Vladimir Vladimirovich Putin".
  if (telling.length > 1) return !freeText || rarityOf(word) > 0.8;
  if (kind === 'vessel' || kind === 'aircraft')
    return (
      spareListed <= 0 &&
      (/\d/.test(word.term.key) || CRAFT.has(screened[at - 1]?.term.key ?? '') || pair.listed.length > 1)
    );
  if (pair.listed.length > 1 && spareListed <= 0) return length >= 6;
  if (word.role !== 'name' || kind === 'person' || rarityOf(word) < (spareListed > 0 ? 0.7 : 0.4)) return false;
  if (spareListed > 0) return !freeText && spareListed === 1 && length >= 7 && word === listed.find(isCore);
  const isCapitals = ({ text }: Word) => text === text.toUpperCase();
  return length >= 5 || (length >= 3 && isCapitals(screened[at] as Word) && !screened.every(isCapitals));
}

function weightOf({ how, listed: positions }: Pair, { listed, rarityOf }: Comparison): number {
  if (how === 'initial') return 0.5;
  return sum(
    positions.map((at) => {
      const word = listed[at] as Word;
      if (word.role !== 'name') return WEIGHT[word.role];
      return (0.4 + 0.6 * rarityOf(word)) * Math.min(1.1, 0.5 + 0.1 * word.term.key.length);
    }),
  );
}

function doubtOf({ doubt, listed: [at = 0, more] }: Pair, listed: Word[]): number {
  return listed[at]?.role === 'filler' && more === undefined ? Math.min(doubt, 0.02) : doubt;
}

/** Each further missing word says less than the one before. */
function doubtOfSpares(words: Word[]): number {
  const doubts = words.map(({ role }) => DOUBT_OF_A_SPARE[role]).sort((a, b) => b - a);
  return sum(doubts.map((doubt, index) => doubt / (index + 1)));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
