import anyAscii from 'any-ascii';

/** A word in the forms in which it is compared. */
export interface Term {
  /** In its own script, without case or accents. */
  folded: string;
  /** In small Latin letters and digits. */
  key: string;
  /** Equal for the common ways to spell one sound. */
  sound: string;
  /** The consonants of its sound, with no difference between voiced and voiceless ones. */
  skeleton: string;
  /** A bit for each letter of its sound, which rules most pairs of words out at once. */
  letters: number;
  /** `vowelless` scripts leave vowels unwritten, so their words are compared by their consonants. */
  script: 'latin' | 'vowelless' | 'syllabic' | 'other';
  /** A second reading, where one letter stands for two sounds. */
  other?: Term;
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
    'shch:x tsch:x sch:x tch:x tsj:x dzh:i sj:x sh:x ch:x cz:x sz:s zh:i dj:i kh:h gh:g ph:f th:t dh:d ck:k ts:s tz:s',
    'ce:si ci:si cy:si ou:u oo:u c:k q:k x:ks z:s w:v y:i j:i e:i o:u',
  ]
    .flatMap((line) => line.split(' '))
    .map((rule) => rule.split(':') as [string, string]),
);
const SPELLINGS = new RegExp([...SOUNDS.keys()].join('|'), 'g');

const VOICELESS: Record<string, string> = { b: 'p', d: 't', g: 'k' };

const SECOND_SOUNDS: Record<string, string> = {
  ف: 'v',
  ج: 'g',
  ث: 's',
  ذ: 'z',
  ض: 'z',
  ظ: 'z',
  ב: 'b',
  פ: 'p',
  כ: 'k',
  ש: 's',
};

const DIGRAPHS: Record<string, string> = {
  μπ: 'b',
  ντ: 'd',
  γκ: 'g',
  ου: 'ou',
  αυ: 'av',
  ευ: 'ev',
  уи: 'wi',
  уо: 'wa',
  уэ: 'we',
};
const DIGRAPH = /^(?:μπ|ντ|γκ|у[иоэ])|[οαε]υ/gu;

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
  if (HANGUL.test(small))
    return termOfKey(small.normalize('NFD'), asKoreansWriteIt(keyOf(small)), 'syllabic');
  if (HAN.test(small)) return termOfKey(small, keyOf(small), 'syllabic');
  const folded = small.normalize('NFD').replace(/[^\p{L}\p{N}]/gu, '');
  if (!VOWELLESS.test(small)) return termOfKey(folded, keyOf(asSpoken(small)), 'other');
  // Inside an Arabic word, an alif is a long "a".
  const written = small
    .replace('لله', 'lla')
    .replace(/ة$/u, 'a')
    .replace(/(?<=.)[اى]/gu, 'a')
    .replace(/[शष]/gu, 'sh');
  const term = termOfKey(folded, keyOf(written), 'vowelless');
  // Two letters such as "z" and "h" may have an unwritten vowel between them, and are then not "zh".
  const parted = written.replace(/(?<=[تدزسصضطظكک])(?=[هح])/gu, 'a');
  const other = keyOf(parted.replace(/./gu, (letter) => SECOND_SOUNDS[letter] ?? letter));
  return other === term.key ? term : { ...term, other: termOfKey(folded, other, 'vowelless') };
}

export function termOfNumber(digits: string): Term {
  return { folded: digits, key: digits, sound: digits, skeleton: digits, letters: 0, script: 'latin' };
}

/** Several words as if they were written as one. */
export function joinTerms(terms: Term[]): Term {
  const key = terms.reduce((letters, term) => letters + term.key, '');
  return termOfKey(key, key, terms.find(({ script }) => script !== 'latin')?.script ?? 'latin');
}

function termOfKey(folded: string, key: string, script: Term['script']): Term {
  const sound = withoutLookalikeDigits(key)
    .replace(/xx/, 'x')
    .replace(/^(?:hs|x)(?=[iu])/, 's')
    .replace(/^(?:wh|ou)(?=[aei])/, 'w')
    .replace(SPELLINGS, (spelling) => SOUNDS.get(spelling) ?? spelling)
    .replace(/([a-z])\1+/g, '$1')
    .replace(/(?<=..)h$/, '');
  let skeleton = '';
  let letters = 0;
  for (const letter of sound) {
    letters |= 1 << (letter.charCodeAt(0) % 32);
    const consonant = VOICELESS[letter] ?? letter;
    if (!'aiuv'.includes(letter) && !skeleton.endsWith(consonant)) skeleton += consonant;
  }
  return { folded, key, sound, skeleton, letters, script };
}

/** In a word that is mostly letters, a digit is read as the letter that it looks like. */
function withoutLookalikeDigits(key: string): string {
  const digits = key.match(/\d/g)?.length ?? 0;
  if (digits === 0 || 2 * digits > key.length || /\d\d$/.test(key)) return key;
  return key.replace(/\d/g, (digit) => 'oizeasgtbg'.charAt(Number(digit)));
}

export function voiceless(sound: string): string {
  return sound.replace(/[bdg]/g, (letter) => VOICELESS[letter] ?? letter);
}

/** Greek and Russian write some sounds with two letters. */
function asSpoken(word: string): string {
  return word
    .normalize('NFD')
    .replace(/\u0301/g, '')
    .normalize('NFC')
    .replace(DIGRAPH, (letters) => DIGRAPHS[letters] ?? letters);
}

function keyOf(word: string): string {
  return anyAscii(word)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');
}

/** From the official romanisation of a syllable to the one that names have, on lists and in passports. */
function asKoreansWriteIt(syllable: string): string {
  return syllable
    .replace(/^[gdb]|(?<!n)g$|b$/g, (letter) => VOICELESS[letter] ?? letter)
    .replace(/e(?=[ou])/, '')
    .replace(/^i$/, 'ri');
}
