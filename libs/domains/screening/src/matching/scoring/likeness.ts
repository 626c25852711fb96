import { formsOf } from '../reading/other-forms.js';
import { voiceless, type Term } from '../reading/term.js';

export type How =
  'same' | 'spelling' | 'sound' | 'script' | 'joined' | 'initial' | 'shortened' | 'variant' | 'number';

export interface Likeness {
  how: How;
  /** How much it speaks against the match, in the units of a rare word's weight. */
  doubt: number;
}

const SAME: Likeness = { how: 'same', doubt: 0 };
const VARIANT: Likeness = { how: 'variant', doubt: 0.22 };
const SHORTENED: Likeness = { how: 'shortened', doubt: 0.3 };
const CONTRACTED: Likeness = { how: 'shortened', doubt: 0.2 };

const PET_NAME = /^(.{2,3}?([^aeiou]))\2?(?:y|ie)$/;
const ENDING = /(?:ations?|ings?|ies|ical|ial|ers|es|al|[eys])$/;

/** By the length of the longer word. In a short word, one other letter more often makes another name. */
const DOUBT_OF_A_SLIP = [1, 1, 0.5, 0.35, 0.25, 0.2, 0.16, 0.14, 0.12];
const DOUBT_OF_TWO_SLIPS = [1, 1, 1, 0.48, 0.48, 0.36, 0.33, 0.27, 0.25];

/** How two words may be one, or undefined if they cannot. */
export function likenessOf(a: Term, b: Term): Likeness | undefined {
  const acrossScripts = a.script !== b.script;
  if (a.key === b.key) return acrossScripts ? { how: 'script', doubt: 0.03 } : SAME;
  if (acrossScripts && a.script === 'vowelless') return byConsonants(a, b);
  if (acrossScripts && b.script === 'vowelless') return byConsonants(b, a);
  if (a.script === 'syllabic' || b.script === 'syllabic') return acrossScripts ? bySyllable(a, b) : undefined;
  const likeness = bitsIn(a.letters ^ b.letters) <= 4 ? bySpelling(a, b) : undefined;
  if (areForms(a, b) && (likeness?.doubt ?? 1) > VARIANT.doubt) return VARIANT;
  if (likeness) return acrossScripts ? { ...likeness, how: 'script' } : likeness;
  if (haveOneStem(a.key, b.key)) return VARIANT;
  if (isPetName(a.key, b.key) || isPetName(b.key, a.key)) return SHORTENED;
  return a.key.length < b.key.length ? asShortened(a.key, b.key) : asShortened(b.key, a.key);
}

/** A syllable has too few letters for one of them to be a slip. */
function bySyllable(a: Term, b: Term): Likeness | undefined {
  const isSame = (a.sound === b.sound && a.key[0] === b.key[0]) || areForms(a, b);
  return isSame ? { how: 'script', doubt: 0.1 } : undefined;
}

function areForms(a: Term, b: Term): boolean {
  const forms = formsOf(a.key);
  return forms !== undefined && forms === formsOf(b.key);
}

/** "Trade" and "Trading". */
function haveOneStem(a: string, b: string): boolean {
  if (a.length < 5 || b.length < 5 || a[3] !== b[3] || a[0] !== b[0]) return false;
  const stem = a.replace(ENDING, '');
  return stem.length >= 4 && stem === b.replace(ENDING, '');
}

/** "Jenny" and "Jennifer", or "Freddie" and "Frederick". */
function isPetName(pet: string, name: string): boolean {
  if (pet[0] !== name[0] || pet[2] !== name[2] || name.length < pet.length) return false;
  const stem = PET_NAME.exec(pet)?.[1];
  return stem !== undefined && name.startsWith(stem);
}

/** "Ben" and "Benjamin", or "Mgmt" and "Management". */
function asShortened(short: string, long: string): Likeness | undefined {
  if (short.length < 3 || short[0] !== long[0]) return undefined;
  if (long.startsWith(short)) return SHORTENED;
  const isContraction = long.length >= short.length + 2 && !/[aeiouy]/.test(short.slice(1));
  return isContraction && isWithin(short, long) ? CONTRACTED : undefined;
}

function isWithin(letters: string, word: string): boolean {
  let at = 0;
  for (const letter of letters) {
    at = word.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

function bySpelling(a: Term, b: Term): Likeness | undefined {
  const length = Math.max(a.key.length, b.key.length);
  if (a.sound === b.sound) return { how: 'sound', doubt: doubtOfASlip(length) / 2 };
  if (withinOneSlip(a.key, b.key)) {
    // Two letters that have changed places seldom make another name.
    const areSwapped = length >= 4 && haveSameLetters(a.key, b.key);
    return { how: 'spelling', doubt: doubtOfASlip(length) * (areSwapped ? 0.6 : 1) };
  }
  const sounds = Math.max(a.sound.length, b.sound.length);
  if (sounds >= 4 && withinOneSlip(a.sound, b.sound))
    return { how: 'sound', doubt: doubtOfASlip(sounds) + 0.08 };
  const doubt = DOUBT_OF_TWO_SLIPS[Math.min(length, DOUBT_OF_TWO_SLIPS.length - 1)] as number;
  const sameConsonants = a.skeleton === b.skeleton && a.skeleton.length >= 3;
  if (sameConsonants && Math.abs(a.sound.length - b.sound.length) <= 1) return { how: 'sound', doubt };
  if (length >= 6 && a.key[0] === b.key[0] && haveSameLetters(a.key, b.key))
    return { how: 'spelling', doubt };
  // A slip seldom falls on the first letter, and two that include it make another word.
  const isPlausible = a.sound[0] === b.sound[0] && Math.min(a.key.length, b.key.length) >= 3;
  return isPlausible && withinTwoSlips(a.key, b.key) ? { how: 'spelling', doubt } : undefined;
}

/** The consonants must be the same, and each vowel that is written must be there too. */
function byConsonants(vowelless: Term, full: Term): Likeness | undefined {
  if (vowelless.skeleton !== full.skeleton) return vowelless.other && byConsonants(vowelless.other, full);
  if (!hasVowelsOf(vowelless, full)) return undefined;
  if (full.sound.length > 2 * vowelless.sound.length) return undefined;
  return { how: 'script', doubt: vowelless.sound.length > 2 ? 0.09 : 0.18 };
}

/** An alif stands for any vowel. */
function hasVowelsOf(vowelless: Term, full: Term): boolean {
  const [letters, written] = [plainSound(vowelless), plainSound(full)];
  let at = 0;
  for (const letter of written) {
    if (letter === letters[at] || (letters[at] === 'a' && 'iu'.includes(letter))) at++;
  }
  return at >= letters.length;
}

function plainSound({ sound }: Term): string {
  return voiceless(sound).replaceAll('v', 'u').replace(/(.)\1/g, '$1');
}

function haveSameLetters(a: string, b: string): boolean {
  return a.length === b.length && Array.from(a).sort().join('') === Array.from(b).sort().join('');
}

function doubtOfASlip(length: number): number {
  return DOUBT_OF_A_SLIP[Math.min(length, DOUBT_OF_A_SLIP.length - 1)] as number;
}

/** Whether at most one letter is wrong, missing or extra, or two neighbours have changed places. */
export function withinOneSlip(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let start = 0;
  let endOfA = a.length;
  let endOfB = b.length;
  while (start < endOfA && a.charCodeAt(start) === b.charCodeAt(start)) start++;
  while (endOfA > start && endOfB > start && a.charCodeAt(endOfA - 1) === b.charCodeAt(endOfB - 1)) {
    endOfA--;
    endOfB--;
  }
  if (endOfA - start <= 1 && endOfB - start <= 1) return true;
  return endOfA === endOfB && endOfA - start === 2 && a[start] === b[start + 1] && a[start + 1] === b[start];
}

/** Mends the first difference in each way that a slip could have made it. */
export function withinTwoSlips(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 2) return false;
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  const areSwapped = a[at] === b[at + 1] && a[at + 1] === b[at];
  const [restOfA, restOfB] = [a.slice(at + 1), b.slice(at + 1)];
  return (
    withinOneSlip(restOfA, restOfB) ||
    withinOneSlip(restOfA, b.slice(at)) ||
    withinOneSlip(a.slice(at), restOfB) ||
    (areSwapped && withinOneSlip(restOfA.slice(1), restOfB.slice(1)))
  );
}

function bitsIn(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}
