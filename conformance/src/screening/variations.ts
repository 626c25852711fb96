const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';

/** Ways to write a listed name. `index` is its place in its list, and spreads the changes over words and letters. */
export const VARIATIONS: Record<string, (name: string, index: number) => string> = {
  'as listed': (name) => name,

  'with the words reordered'(name, index) {
    const words = name.split(' ');
    const cut = 1 + (index % Math.max(1, words.length - 1));
    return (index % 3 === 0 ? words.toReversed() : [...words.slice(cut), ...words.slice(0, cut)]).join(' ');
  },

  /** Another letter of the alphabet or, in another script, another of the name's own. */
  'with one letter wrong'(name, index) {
    const letters = [...name.matchAll(/\p{L}/gu)];
    const wrong = letters[index % letters.length];
    if (!wrong) return name;
    const choices = /\p{Script=Latin}/u.test(wrong[0])
      ? Array.from(ALPHABET)
      : letters.map(([letter]) => letter);
    const others = choices.filter((letter) => letter.toLowerCase() !== wrong[0].toLowerCase());
    const other = others[(index * 7) % others.length] ?? wrong[0];
    return name.slice(0, wrong.index) + other + name.slice(wrong.index + wrong[0].length);
  },
};
