import { joinTerms, termOf, termOfNumber, type Term } from './term.js';
import { LEGAL_FORM, START_OF_A_LEGAL_FORM, numberIn, roleOf, type Role } from './vocabulary.js';

export interface Word {
  /** As it was written. */
  readonly text: string;
  readonly term: Term;
  readonly role: Role;
}

const PLAIN = /^[\x20-\x7e]*$/;
const PLAIN_WORD = /[a-z\d]+(?:['`][a-z]+)*/gi;
/** A Chinese or Korean syllable, the Arabic article, or a run of letters and digits with its apostrophes. */
const SYLLABLE = '[\\p{Script=Han}가-힣]';
const LETTER = `(?:(?!${SYLLABLE})[\\p{L}\\p{N}\\p{M}])`;
const WORD = new RegExp(`${SYLLABLE}|ال(?=\\p{L}{3})|${LETTER}+(?:['\`’‘]${LETTER}+)*`, 'gu');
const LONG_NUMBER = /^[1-9]\d{3,}$/;
const LETTERS: Record<string, string> = { '@': 'a', $: 's', '!': 'i' };
/** Not the sign of an e-mail address. */
const SIGN_FOR_A_LETTER = /(?<=[a-z])(?:[$!]|@(?![\w-]{1,63}\.[a-z]))(?=[a-z$])/gi;
const ARABIC_ARTICLE: Word = { text: 'ال', term: { ...termOf('ال'), key: 'al' }, role: 'filler' };

/** Remembers each word that it has read, so that equal words share one `Word`. */
export class WordReader {
  private readonly known = new Map([[ARABIC_ARTICLE.text, ARABIC_ARTICLE]]);

  get size(): number {
    return this.known.size;
  }

  /** The words of a text. Those of a legal form are fillers. */
  read(text: string): Word[] {
    const spelled = text.replace(SIGN_FOR_A_LETTER, (sign) => LETTERS[sign] ?? sign);
    const written = PLAIN.test(text)
      ? spelled.match(PLAIN_WORD)
      : spelled
          .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
          .normalize('NFKC')
          .match(WORD);
    const words: Word[] = [];
    for (const word of written ?? []) {
      const read = this.known.get(word) ?? this.learn(word);
      if (read.term.key !== '') words.push(read);
    }
    return markLegalForms(words);
  }

  private learn(text: string): Word {
    // Each invoice has a number of its own, which is not worth remembering.
    if (LONG_NUMBER.test(text)) return { text, role: 'number', term: termOfNumber(text) };
    const term = termOf(text);
    const isSyllable = term.script === 'syllabic';
    const role = isSyllable ? 'name' : roleOf(term.key);
    const key = role === 'number' ? (numberIn(term.key) as string) : term.key;
    const word = { text, role, term: key === term.key ? term : { ...termOf(key), folded: term.folded } };
    this.known.set(text, word);
    return word;
  }
}

/** Whether a word helps to say who is meant. */
export function isCore({ role }: Word): boolean {
  return role === 'name' || role === 'generic';
}

export function isName(word: Word | undefined): boolean {
  return word?.role === 'name';
}

/** A name must have something to be known by: the letters of "A.B.C. Company" make a word, and "The Limited" is one. */
export function asName(written: Word[]): Word[] {
  const words = withWholeNumbers(written);
  if (words.some(({ role }) => role === 'name')) return words;
  const first = words.findIndex(({ role }) => role === 'initial');
  const end = words.findIndex(({ role }, index) => index > first && role !== 'initial');
  const initials = first < 0 ? [] : words.slice(first, end < 0 ? undefined : end);
  if (initials.length > 1) return words.toSpliced(first, initials.length, joinWords(initials));
  return words.some(isCore) ? words : words.map((word) => ({ ...word, role: 'name' }));
}

/** "Twenty-seven" is one number. */
function withWholeNumbers(written: Word[]): Word[] {
  const words: Word[] = [];
  for (const word of written) {
    const tens = words.at(-1);
    if (
      word.role === 'number' &&
      /^[1-9]$/.test(word.term.key) &&
      tens?.role === 'number' &&
      /ty$/i.test(tens.text)
    ) {
      const term = termOfNumber(tens.term.key.charAt(0) + word.term.key);
      words[words.length - 1] = { text: `${tens.text} ${word.text}`, term, role: 'number' };
    } else words.push(word);
  }
  return words;
}

export function joinWords(words: Word[]): Word {
  const text = words.map((word) => word.text).join(' ');
  return { text, term: joinTerms(words.map(({ term }) => term)), role: 'name' };
}

function markLegalForms(words: Word[]): Word[] {
  for (let first = 0; first < words.length; first++) {
    let end = first;
    let letters = '';
    for (let next = first; next < words.length; next++) {
      letters += (words[next] as Word).term.key;
      if (!START_OF_A_LEGAL_FORM.has(letters)) break;
      // "A.B." is a legal form, but not in "A.B.C.".
      const goesOn = words[next]?.role === 'initial' && words[next + 1]?.role === 'initial';
      if (LEGAL_FORM.has(letters) && !goesOn) end = next + 1;
    }
    for (let at = first; at < end; at++) words[at] = { ...(words[at] as Word), role: 'filler' };
    first = Math.max(first, end - 1);
  }
  return words;
}
