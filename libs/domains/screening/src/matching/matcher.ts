import type { screening } from '@countersign/contracts';
import { wordsOf } from './words.js';

export interface Watchlist {
  source: string;
  version: number;
  entries: screening.WatchlistEntry[];
}

type ListedName = Omit<screening.Match, 'field' | 'screenedText' | 'matchedWords' | 'score'>;

/**
 * Finds listed names in a text. A name matches any run of whole words with the same letters and digits, so
 * "L.T.D." is "Ltd", and a name is found inside a longer one or in a remittance.
 */
export class Matcher {
  private readonly byLetters = new Map<string, ListedName[]>();
  private longest = 0;

  constructor(lists: Watchlist[]) {
    for (const { source, version: listVersion, entries } of lists) {
      for (const { id: entryId, name: entryName, aliases, programmes } of entries) {
        for (const matchedName of [entryName, ...aliases]) {
          this.add({ source, listVersion, entryId, entryName, matchedName, programmes });
        }
      }
    }
  }

  /** At most one match for each entry. */
  find({ field, text }: screening.ScreenedText): screening.Match[] {
    const words = wordsOf(text);
    const matches = new Map<string, screening.Match>();
    for (let first = 0; first < words.length; first++) {
      let letters = '';
      for (const [offset, { key }] of words.slice(first).entries()) {
        letters += key;
        if (letters.length > this.longest) break;
        for (const listed of this.byLetters.get(letters) ?? []) {
          const matchedWords = words.slice(first, first + offset + 1).map((word) => word.text);
          const match = { field, screenedText: text, ...listed, matchedWords, score: 1 };
          const known = matches.get(identityOf(match));
          if (!known || known.matchedWords.length < matchedWords.length)
            matches.set(identityOf(match), match);
        }
      }
    }
    return [...matches.values()];
  }

  private add(listed: ListedName): void {
    const letters = wordsOf(listed.matchedName)
      .map(({ key }) => key)
      .join('');
    const same = this.byLetters.get(letters);
    if (same) same.push(listed);
    else this.byLetters.set(letters, [listed]);
    this.longest = Math.max(this.longest, letters.length);
  }
}

/** Two matches are the same if the same entry matched the same field, whichever version of its list it was in. */
export function identityOf({ field, source, entryId }: screening.Match): string {
  return JSON.stringify([field, source, entryId]);
}
