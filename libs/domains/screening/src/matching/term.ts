import anyAscii from 'any-ascii';

/** A word in the forms in which it is compared. */
export interface Term {
  /** In its own script, without case or accents. */
  folded: string;
  /** In small Latin letters and digits. */
  key: string;
  /** Equal for the common ways to spell one sound. */
  sound: string;
  /** The consonants of its sound. */
  skeleton: string;
  /** A bit for each letter of its sound, which rules most pairs of words out at once. */
  letters: number;
  /** `vowelless` scripts leave vowels unwritten, so their words are compared by their consonants. */
  script: 'latin' | 'vowelless' | 'other';
}

const ASCII = /^[\x20-\x7e]*$/;
const LATIN = /\p{Script=Latin}/u;
const HANGUL = /\p{Script=Hangul}/u;
const HAN = /\p{Script=Han}/u;
const VOWELLESS =
  /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Devanagari}\p{Script=Bengali}\p{Script=Thai}]/u;

/** Cyrillic and Greek letters that pass for Latin ones, and are read so inside a Latin word. */
const LOOKALIKES = new Map(
  'аa вb еe кk мm нh оo рp сc тt уy хx іi јj ѕs αa βb εe ζz ηh ιi κk μm νn οo ρp τt υy χx'
    .split(' ')
    .map(([other = '', latin = '']) => [other, latin]),
);

/** Longer spellings first. `x` stands for the sounds of "sh" and "ch". */
const SOUNDS = new Map(
  [
    'shch:x tsch:x sch:x tch:x dzh:i sh:x ch:x cz:x sz:s zh:i dj:i kh:h gh:g ph:f th:t dh:d ck:k ts:s tz:s',
    'ce:si ci:si cy:si ou:u oo:u c:k q:k x:ks z:s w:v y:i j:i e:i o:u',
  ]
    .flatMap((line) => line.split(' '))
    .map((rule) => rule.split(':') as [string, string]),
);
const SPELLINGS = new RegExp([...SOUNDS.keys()].join('|'), 'g');

export function termOf(word: string): Term {
  const small = word.toLowerCase();
  if (ASCII.test(small)) {
    const key = small.replace(/[^a-z0-9]/g, '');
    return termOfKey(key, key, 'latin');
  }
  if (LATIN.test(small)) {
    const key = keyOf(small.replace(/./gu, (letter) => LOOKALIKES.get(letter) ?? letter));
    return termOfKey(key, key, 'latin');
  }
  if (HANGUL.test(small)) return termOfKey(small.normalize('NFD'), asKoreansWriteIt(keyOf(small)), 'other');
  // A Chinese character is a syllable, so another one is more than a slip of one letter.
  if (HAN.test(small)) return termOfKey(small.repeat(2), keyOf(small), 'other');
  const folded = small.normalize('NFD').replace(/[^\p{L}\p{N}]/gu, '');
  // Inside an Arabic word, an alif is a long "a".
  const key = keyOf(small.replace(/(?<=.)ا/gu, 'a'));
  return termOfKey(folded, key, VOWELLESS.test(small) ? 'vowelless' : 'other');
}

/** Several words as if they were written as one. */
export function joinTerms(terms: Term[]): Term {
  const key = terms.reduce((letters, term) => letters + term.key, '');
  return termOfKey(key, key, terms.find(({ script }) => script !== 'latin')?.script ?? 'latin');
}

function termOfKey(folded: string, key: string, script: Term['script']): Term {
  const sound = key
    .replace(SPELLINGS, (spelling) => SOUNDS.get(spelling) ?? spelling)
    .replace(/([a-z])\1+/g, '$1')
    .replace(/(?<=..)h$/, '');
  let skeleton = '';
  let letters = 0;
  for (const letter of sound) {
    letters |= 1 << (letter.charCodeAt(0) % 32);
    if (!'aiuv'.includes(letter) && !skeleton.endsWith(letter)) skeleton += letter;
  }
  return { folded, key, sound, skeleton, letters, script };
}

function keyOf(word: string): string {
  return anyAscii(word)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');
}

/** From the official romanisation of a syllable to the one that names have, on lists and in passports. */
function asKoreansWriteIt(syllable: string): string {
  const unvoiced: Record<string, string> = { g: 'k', d: 't', b: 'p' };
  return syllable
    .replace(/^[gdb]|(?<!n)g$|b$/g, (letter) => unvoiced[letter] ?? letter)
    .replace(/e(?=[ou])/, '')
    .replace(/^i$/, 'ri');
}
