import { likenessOf } from './likeness.js';
import { joinWords, type Word } from '../reading/words.js';

/** Neighbouring words, as if they were written as one. */
interface Run {
  first: number;
  last: number;
  key: string;
  skeleton: string;
  /** It is read without the Arabic article inside it, as "Nur al-Din" is in "Nuruddin". */
  elides: boolean;
}

const ARTICLES = new Set(['al', 'el', 'ul']);

/** Every run of two words up to `longest`. A gap ends a run. */
export function runsOf(words: (Word | undefined)[], longest: number): Run[] {
  const runs: Run[] = [];
  for (let first = 0; first < words.length - 1; first++) {
    if (!words[first]) continue;
    extend(words, first, longest, false, runs);
    if (isArticle(words[first + 1]) && words[first + 2]) extend(words, first, 3, true, runs);
  }
  return runs;
}

function extend(
  words: (Word | undefined)[],
  first: number,
  longest: number,
  elides: boolean,
  runs: Run[],
): void {
  let { key, skeleton } = (words[first] as Word).term;
  for (let last = first + (elides ? 2 : 1); last < first + longest; last++) {
    const term = words[last]?.term;
    if (!term) return;
    key += term.key;
    skeleton += skeleton.endsWith(term.skeleton.charAt(0)) ? term.skeleton.slice(1) : term.skeleton;
    runs.push({ first, last, key, skeleton, elides });
  }
}

function isArticle(word: Word | undefined): boolean {
  return word !== undefined && ARTICLES.has(word.term.key);
}

/** Where one side writes as one word what the other writes as several. */
export function joins(
  ones: (Word | undefined)[],
  others: (Word | undefined)[],
): { one: number; run: number[]; doubt: number }[] {
  const found = [];
  for (const { first, last, key, skeleton, elides } of ones.some(Boolean) ? runsOf(others, 6) : []) {
    for (const [one, word] of ones.entries()) {
      if (!word || (word.term.key !== key && word.term.skeleton !== skeleton)) continue;
      const words = others.slice(first, last + 1) as Word[];
      const doubt = doubtOfJoin(word, elides ? words.toSpliced(1, 1) : words);
      if (doubt !== undefined) found.push({ one, run: words.map((_, at) => first + at), doubt });
    }
  }
  return found;
}

/** Any few short words can be run together into something like a name, so a join must be closer than a word. */
function doubtOfJoin(word: Word, run: Word[]): number | undefined {
  const { term } = joinWords(run);
  const likeness = likenessOf(word.term, term);
  if (!likeness || likeness.how === 'shortened') return undefined;
  const hasScraps =
    run.at(-1)?.role === 'filler' ||
    run.some((part) => part.text.length === 1 && part.term.script === 'latin');
  const isClose =
    term.skeleton.length >= 4
      ? likeness.doubt < 0.25
      : word.term.script === 'latin' &&
        (term.sound === word.term.sound || (likeness.doubt < 0.15 && word.term.key.length >= 7));
  return term.key === word.term.key || (isClose && !hasScraps) ? likeness.doubt + 0.02 : undefined;
}
