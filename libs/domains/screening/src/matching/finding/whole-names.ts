import { HashIndex, hashOf } from './hash-index.js';
import { withinOneSlip } from '../scoring/likeness.js';
import type { Word } from '../reading/words.js';

/** In a name shorter than this, only another letter is a slip, and not one more or less. */
const SHORT = 5;

/**
 * Finds the names that a text is as a whole, but for its spaces, the order of its words, or one letter. These
 * match whatever their words weigh, and even where the slip turns a word into a legal form or an initial.
 */
export class WholeNames {
  private readonly index: HashIndex;
  private readonly letters: string[] = [];
  private readonly sorted: string[] = [];

  constructor(expectedNames: number) {
    this.index = new HashIndex(3 * expectedNames);
  }

  /** Names are numbered in the order in which they are added. */
  add(words: Word[]): void {
    const [letters, sorted] = formsOf(words);
    const name = this.letters.push(letters) - 1;
    this.sorted.push(sorted);
    for (const hash of [...endsOf(letters, letters.length), hashOf(0, sorted)]) this.index.add(hash, name);
  }

  /** Each name, with how alike it is, from 0 to 1. */
  find(words: Word[]): Map<number, number> {
    const [letters, sorted] = formsOf(words);
    const near = new Set<number>();
    this.index.each(hashOf(0, sorted), (name) => near.add(name));
    for (let length = letters.length - 1; length <= letters.length + 1; length++) {
      if (length !== letters.length && Math.min(length, letters.length) < SHORT) continue;
      for (const hash of endsOf(letters, length)) this.index.each(hash, (name) => near.add(name));
    }
    const found = new Map<number, number>();
    for (const name of near) {
      const listed = this.letters[name] as string;
      if (listed === letters || this.sorted[name] === sorted) found.set(name, 1);
      else if (listed.length > 1 && withinOneSlip(listed, letters)) found.set(name, 1 - 1 / listed.length);
    }
    return found;
  }
}

function formsOf(words: Word[]): [letters: string, sorted: string] {
  const folded = words.map(({ term }) => term.folded);
  return [folded.join(''), folded.sort().join(' ')];
}

/** One slip leaves the first or the last half of a name of this length as it was. */
function endsOf(letters: string, length: number): number[] {
  const half = (length - 1) >> 1;
  return [
    hashOf(2 * length, letters, -1, 0, half),
    hashOf(2 * length + 1, letters, -1, letters.length - half),
  ];
}
