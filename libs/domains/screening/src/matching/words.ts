export interface Word {
  /** As it was written. */
  text: string;
  /** What is compared. */
  key: string;
}

/** Letters that Unicode does not take apart into a base and an accent. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ł: 'l',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
};

/** The words of a text, without case, accents, punctuation or characters that cannot be seen. */
export function wordsOf(text: string): Word[] {
  const visible = text.replace(/\p{Default_Ignorable_Code_Point}/gu, '').normalize('NFKC');
  return (visible.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [])
    .map((word) => ({ text: word, key: keyOf(word) }))
    .filter(({ key }) => key !== '');
}

function keyOf(word: string): string {
  return word
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{Lm}]/gu, '')
    .replace(/[^a-z0-9]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}
