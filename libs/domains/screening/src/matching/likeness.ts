import type { Term } from './term.js';

export type How = 'same' | 'spelling' | 'sound' | 'script' | 'joined' | 'initial' | 'shortened' | 'number';

export interface Likeness {
  how: How;
  /** How much it speaks against the match, in the units of a rare word's weight. */
  doubt: number;
}

const SAME: Likeness = { how: 'same', doubt: 0 };
const SHORTENED: Likeness = { how: 'shortened', doubt: 0.35 };

/** By the length of the longer word. In a short word, one other letter more often makes another name. */
const DOUBT_OF_A_SLIP = [1, 1, 0.6, 0.45, 0.3, 0.22, 0.18, 0.15, 0.12];

/** How two words may be one, or undefined if they cannot. */
export function likenessOf(a: Term, b: Term): Likeness | undefined {
  const acrossScripts = a.script !== b.script;
  if (a.key === b.key) return acrossScripts ? { how: 'script', doubt: 0.03 } : SAME;
  if (acrossScripts && a.script === 'vowelless') return byConsonants(a, b);
  if (acrossScripts && b.script === 'vowelless') return byConsonants(b, a);
  const likeness = bitsIn(a.letters ^ b.letters) <= 4 ? bySpelling(a, b) : undefined;
  if (likeness) return acrossScripts ? { ...likeness, how: 'script' } : likeness;
  const [short, long] = a.key.length < b.key.length ? [a.key, b.key] : [b.key, a.key];
  return short.length >= 3 && long.startsWith(short) ? SHORTENED : undefined;
}

function bySpelling(a: Term, b: Term): Likeness | undefined {
  const length = Math.max(a.key.length, b.key.length);
  if (a.sound === b.sound) return { how: 'sound', doubt: doubtOfASlip(length) / 2 };
  if (withinOneSlip(a.key, b.key)) return { how: 'spelling', doubt: doubtOfASlip(length) };
  const sounds = Math.max(a.sound.length, b.sound.length);
  if (sounds < 4) return undefined;
  if (withinOneSlip(a.sound, b.sound)) return { how: 'sound', doubt: doubtOfASlip(sounds) + 0.1 };
  const sameConsonants = a.skeleton === b.skeleton && a.skeleton.length >= 3;
  return sameConsonants && Math.abs(a.sound.length - b.sound.length) <= 1
    ? { how: 'sound', doubt: 0.38 }
    : undefined;
}

/** The consonants must be the same, and each vowel that is written must be there too. */
function byConsonants(vowelless: Term, full: Term): Likeness | undefined {
  if (vowelless.skeleton !== full.skeleton) return undefined;
  const written = full.sound.replaceAll('v', 'u');
  let at = 0;
  for (const letter of vowelless.sound.replaceAll('v', 'u').replace(/(.)\1/g, '$1')) {
    at = written.indexOf(letter, at) + 1;
    if (at === 0) return undefined;
  }
  return { how: 'script', doubt: doubtOfASlip(vowelless.sound.length + 1) / 2 };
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

function bitsIn(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}
