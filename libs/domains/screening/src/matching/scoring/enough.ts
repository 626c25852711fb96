import type { Pair } from './align.js';
import type { Overlap } from './score.js';
import { CRAFT } from '../reading/vocabulary.js';
import { isCore, isName, type Word } from '../reading/words.js';

/** The most that a long word may be in doubt, if it is to stand for a whole name among other words. */
export const DOUBT_OF_A_LONE_WORD = 0.12;

/** Rules out what would score well only because there is so little of it to disagree. */
export function isEnoughToGoOn(overlap: Overlap): boolean {
  const { listed, telling, missing, around } = overlap;
  const isPartial = around.some(isCore) || missing.some(isCore);
  const [only, second] = telling.filter(({ how }) => how !== 'initial');
  if (!only || isTooFaint(overlap, isPartial)) return false;
  const restsOnOneWord = !second && (only.listed.length === 1 || only.screened.length === 1);
  if (restsOnOneWord && isPartial) return identifiesAlone(only, overlap);

  // That two firms both trade does not make a distant word the same.
  const [name, another] = telling.filter((pair) => pair.listed.some((at) => isName(listed[at])));
  if (!name)
    return (
      !isPartial || (missing.every((word) => !isCore(word)) && telling.every(({ doubt }) => doubt === 0))
    );
  return another !== undefined || name.doubt <= (lengthOf(name, listed) >= 9 || second ? 0.28 : 0.22);
}

/** Across scripts, a few consonants could be anybody's, and so could two syllables of a longer name. */
function isTooFaint({ screened, listed, telling }: Overlap, isPartial: boolean): boolean {
  if (telling.every(({ doubt }) => doubt < 0.05)) return false;
  const terms = telling.flatMap((pair) => pair.screened.map((at) => (screened[at] as Word).term));
  if (terms[0]?.script === 'syllabic') return isPartial && terms.length < 3;
  const consonants = terms.reduce((count, { skeleton }) => count + skeleton.length, 0);
  const isVowelless = [terms[0], listed[0]?.term].some((term) => term?.script === 'vowelless');
  return isVowelless && consonants < (isPartial ? 6 : 4);
}

/** Whether one word is enough, when one of the two sides has more. */
function identifiesAlone(pair: Pair, overlap: Overlap): boolean {
  const { screened, listed, telling, kind, freeText, rarityOf, missing, around } = overlap;
  const word = listed[pair.listed[0] as number] as Word;
  const at = pair.screened[0] as number;
  const length = lengthOf(pair, listed);
  const isWhole = !missing.some(isCore);
  const isGuessed = screened[at]?.term.script !== 'latin' && pair.doubt > 0.05;
  if (isGuessed || pair.doubt > (length >= 8 ? DOUBT_OF_A_LONE_WORD : 0.03)) return false;
  // "V. Morozov" for "Vladimir Sergeyevich Morozov".
  if (telling.length > 1) return !freeText || rarityOf(word) > 0.8;
  // Ships are called after anything.
  if (kind === 'vessel' || kind === 'aircraft')
    return (
      isWhole &&
      (/\d/.test(word.term.key) || CRAFT.has(screened[at - 1]?.term.key ?? '') || pair.listed.length > 1)
    );
  if (pair.listed.length > 1) return length >= (isWhole ? 6 : 10);
  if (!isName(word) || kind === 'person') return false;
  if (!freeText && ![...missing, ...around].some(isName)) return length >= 3 && rarityOf(word) >= 0.7;
  if (!isWhole) {
    const leads = word === listed.find(isCore) && missing.filter(isName).length <= 1;
    return !freeText && leads && length >= 6 && rarityOf(word) >= 0.6;
  }
  const standsOut = length >= 3 && isCapitals(screened[at] as Word) && !screened.every(isCapitals);
  return rarityOf(word) >= 0.4 && (length >= 5 || standsOut);
}

function lengthOf(pair: Pair, listed: Word[]): number {
  return pair.listed.reduce((letters, at) => letters + (listed[at] as Word).term.key.length, 0);
}

function isCapitals({ text }: Word): boolean {
  return text === text.toUpperCase();
}
