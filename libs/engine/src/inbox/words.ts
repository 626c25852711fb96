const MAX_WORD_LENGTH = 64;

/** What a text is found by: its words, without case, accents, or the commas that group digits. */
export function wordsOf(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]|(?<=\d),(?=\d)/gu, '');
  return (folded.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) =>
    word.length > MAX_WORD_LENGTH ? Array.from(word).slice(0, MAX_WORD_LENGTH).join('') : word,
  );
}
