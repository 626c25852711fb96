import type { Pair } from './align.js';
import { isEnoughToGoOn } from './enough.js';
import { isCore, isName, type Word } from '../reading/words.js';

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
  /** From 1 for a word that few entries have, towards 0 for one that thousands have. */
  rarityOf: (word: Word) => number;
}

/** A comparison, with the words that are in no pair. */
export interface Overlap extends Comparison {
  /** The pairs that help to say who is meant. */
  telling: Pair[];
  missing: Word[];
  /** The screened words among the paired ones, and those before and after. */
  between: Word[];
  around: Word[];
}

const WEIGHT = { generic: 0.3, number: 0.3, initial: 0.15, filler: 0.08 };
const DOUBT_OF_A_SPARE = { name: 0.27, generic: 0.12, number: 0.35, initial: 0.05, filler: 0.002 };
const DOUBT_OF_A_PATRONYMIC = 0.1;
const PATRONYMIC = /[eo][vw](?:[iy]t?s?ch|na)$/;
const CHILD_OF = new Set(['bin', 'ibn', 'bint', 'binti', 'ould']);

/**
 * Weighs what two names share against what is in doubt, as `shared / (shared + doubt)`. So a rare name is found
 * through slips and missing words, and a common one only when it is nearly exact.
 */
export function scoreOf(comparison: Comparison): number {
  const overlap = overlapOf(comparison);
  if (!overlap || !isEnoughToGoOn(overlap)) return 0;
  const shared = sum(overlap.pairs.map((pair) => weightOf(pair, comparison)));
  const score = shared / (shared + doubtOf(overlap, shared));
  return isNearlyWhole(overlap) ? Math.max(THRESHOLD, score) : score;
}

/** A word more on one side is a middle name or a branch, but another word on each side is somebody else. */
function overlapOf(comparison: Comparison): Overlap | undefined {
  const { screened, listed, pairs, freeText } = comparison;
  const telling = pairs.filter((pair) => pair.listed.some((at) => isCore(listed[at] as Word)));
  if (telling.length === 0) return undefined;
  const missing = listed.filter((_, at) => !isPaired(pairs, 'listed', at));
  // Most comparisons end here.
  if (
    !freeText &&
    missing.some(isCore) &&
    screened.some((word, at) => isCore(word) && !isPaired(pairs, 'screened', at))
  )
    return undefined;

  const positions = telling.flatMap((pair) => pair.screened);
  const [first, last] = [Math.min(...positions), Math.max(...positions)];
  const between = screened.filter((_, at) => at > first && at < last && !isPaired(pairs, 'screened', at));
  const around = screened.filter((_, at) => (at < first || at > last) && !isPaired(pairs, 'screened', at));
  const differ = missing.some(isCore) && between.some(isCore);
  return differ ? undefined : { ...comparison, telling, missing, between, around };
}

function doubtOf(overlap: Overlap, shared: number): number {
  const { listed, pairs, freeText, surnameWords, missing, between, around } = overlap;
  const slips = sum(pairs.map((pair) => doubtOfPair(pair, listed)));
  const isPartOfMore = around.some(isCore);
  // A listed name that stands whole and exact inside a longer text is a match, however common its words.
  const isQuoted = slips < 0.05 && ![...missing, ...between].some(isCore);
  const doubtOfMore = isQuoted ? Math.min(0.15, shared / 8) : freeText || around.some(isName) ? 0.2 : 0.12;
  const hasOtherInitial =
    missing.some(isCore) && [...between, ...(freeText ? [] : around)].some(({ role }) => role === 'initial');
  const hasSurname = pairs.some((pair) => pair.how !== 'initial' && (pair.listed[0] ?? 0) < surnameWords);
  return (
    slips * (freeText && isPartOfMore ? 1.5 : 1) +
    doubtOfSpares([...missing, ...between], overlap) +
    (freeText
      ? 0
      : doubtOfSpares(
          around.filter((word) => !isCore(word)),
          overlap,
        ) / 2) +
    (isPartOfMore ? doubtOfMore : 0) +
    (hasOtherInitial ? 0.2 : 0) +
    (surnameWords > 0 && !hasSurname ? 0.3 : 0)
  );
}

/** Three words of which two are exact and one is close are a match, however common each is. */
function isNearlyWhole({ telling, missing, between, around }: Overlap): boolean {
  const [inexact, another] = telling.filter((pair) => pair.doubt > 0);
  const isClose = inexact !== undefined && inexact.how !== 'shortened' && !another;
  return telling.length >= 3 && isClose && ![...missing, ...between, ...around].some(isCore);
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

function doubtOfPair({ doubt, listed: [at = 0, more] }: Pair, listed: Word[]): number {
  const role = more === undefined ? listed[at]?.role : 'name';
  if (role === 'filler') return Math.min(doubt, 0.02);
  return role === 'generic' ? doubt * 0.6 : doubt;
}

/** Each further missing word says less than the one before. */
function doubtOfSpares(words: Word[], { screened, listed }: Overlap): number {
  const doubts = words
    .map((word) =>
      isPatronymic(word, listed) || isPatronymic(word, screened)
        ? DOUBT_OF_A_PATRONYMIC
        : DOUBT_OF_A_SPARE[word.role],
    )
    .sort((a, b) => b - a);
  return sum(doubts.map((doubt, index) => doubt / (index + 1)));
}

/** "Petrovich", or a forefather in the middle of "Said bin Hamad bin Rashid". People often go without them. */
function isPatronymic(word: Word, name: Word[]): boolean {
  const at = name.indexOf(word);
  if (at < 1 || !isName(word)) return false;
  return (
    PATRONYMIC.test(word.term.key) || (at < name.length - 1 && CHILD_OF.has(name[at - 1]?.term.key ?? ''))
  );
}

function isPaired(pairs: Pair[], side: 'screened' | 'listed', at: number): boolean {
  return pairs.some((pair) => pair[side].includes(at));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
