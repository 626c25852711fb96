/** Cuts a text into parts, and marks those that are among `words`, whatever their case and accents. */
export function markWords(text: string, words: string[]): { text: string; marked: boolean }[] {
  const wanted = new Set(words.flatMap(split).map(fold));
  wanted.delete('');
  return split(text).map((part) => ({ text: part, marked: wanted.has(fold(part)) }));
}

function split(text: string): string[] {
  return text.split(/([\p{L}\p{M}\p{N}\p{Cf}]+)/u).filter(Boolean);
}

function fold(word: string): string {
  return word
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
