import type { screening } from '@countersign/contracts';
import { align, type Pair } from '../scoring/align.js';
import { otherReadingsOf } from '../reading/readings.js';
import { THRESHOLD, scoreOf } from '../scoring/score.js';
import { WholeNames } from './whole-names.js';
import { WordIndex } from './word-index.js';
import { WordReader, asName, isCore, type Word } from '../reading/words.js';

export interface ListedName<Entry> {
  entry: Entry;
  text: string;
  kind: string;
  words: Word[];
  surnameWords: number;
}

export interface FoundName<Entry> {
  name: ListedName<Entry>;
  score: number;
  words: screening.WordPair[];
}

/** Work that yields wherever it can be interrupted. */
export type Stepwise<Result> = Generator<undefined, Result>;

/** A name field may hold two parties. */
const BETWEEN_PARTIES =
  /;|\s[/|]\s|\b(?:c\/o|t\/a|d\/?b\/?a|a\.?k\.?a|f\/?b\/?o|attn|on behalf of|trading as)\b/i;
/** A long text is read in overlapping stretches, so that its cost grows with its length and no faster. */
const STRETCH = 48;
const SHORT_STRETCH = 12;
const MAX_KNOWN_WORDS = 100_000;

/** Finds listed names in a party's name, or in free text. Add every name first. */
export class NameFinder<Entry extends object> {
  private readonly names: ListedName<Entry>[] = [];
  private readonly index: WordIndex;
  private readonly wholeNames: WholeNames;
  private readonly byAcronym = new Map<string, number[]>();
  private reader = new WordReader();

  constructor(names: number) {
    this.index = new WordIndex(names);
    this.wholeNames = new WholeNames(names);
  }

  add(entry: Entry, text: string, kind: string): void {
    const written = this.reader.read(text);
    const words = asName(kind === 'person' ? written.map(withInitials) : written);
    const surname = kind === 'person' && text.includes(',') ? text.slice(0, text.indexOf(',')) : '';
    this.names.push({ entry, text, kind, words, surnameWords: this.reader.read(surname).length });
    this.index.add(words, entry);
    this.wholeNames.add(written);
    const core = words.filter(isCore);
    if (core.length < 3 || kind === 'person') return;
    const acronym = core.map(({ term }) => term.key[0]).join('');
    this.byAcronym.getOrInsert(acronym, []).push(this.names.length - 1);
  }

  /** May find one name more than once. */
  *find(text: string, freeText: boolean): Stepwise<FoundName<Entry>[]> {
    if (this.reader.size > MAX_KNOWN_WORDS) this.reader = new WordReader();
    const words = this.reader.read(text);
    const found = freeText ? [] : this.inName(words);
    if (freeText || words.length > STRETCH) {
      yield* this.inFreeText(words, found);
    } else if (BETWEEN_PARTIES.test(text)) {
      for (const part of new Set(text.split(BETWEEN_PARTIES)))
        found.push(...this.inName(this.reader.read(part)));
    }
    for (const reading of freeText ? [] : otherReadingsOf(text))
      found.push(...this.inName(this.reader.read(reading)));
    return found;
  }

  private inName(written: Word[]): FoundName<Entry>[] {
    const words = asName(written).slice(0, STRETCH);
    const found = this.index
      .candidates(words, false)
      .flatMap((number) => this.compare(words, this.nameAt(number), false));
    for (const [number, likeness] of this.wholeNames.find(written)) {
      const name = this.nameAt(number);
      if (likeness < 1 && found.some((other) => other.name === name)) continue;
      const pairs = withTheRest(align(words, name.words), words, name.words, likeness < 1);
      found.push({ name, score: Math.max(THRESHOLD, likeness), words: explain(pairs, words, name.words) });
    }
    return [...found, ...this.asAcronym(words)];
  }

  /** A firm that goes by one word in capitals may be using its initials. */
  private asAcronym(words: Word[]): FoundName<Entry>[] {
    const [only, another] = words.filter(isCore);
    if (!only || another || only.text !== only.text.toUpperCase()) return [];
    return (this.byAcronym.get(only.term.key) ?? []).map((number) => {
      const name = this.nameAt(number);
      const listed = name.words.filter(isCore).map(({ text }) => text);
      return {
        name,
        score: THRESHOLD,
        words: [{ screened: only.text, listed: listed.join(' '), how: 'initial' }],
      };
    });
  }

  /** Most names are short, and are looked for in short stretches, where fewer of them find their words by chance. */
  private *inFreeText(words: Word[], found: FoundName<Entry>[]): Stepwise<void> {
    const short = SHORT_STRETCH / 2;
    const passes =
      words.length <= SHORT_STRETCH
        ? [{ width: SHORT_STRETCH, shortest: 0, longest: Infinity }]
        : [
            { width: SHORT_STRETCH, shortest: 0, longest: short },
            { width: STRETCH, shortest: short + 1, longest: Infinity },
          ];
    for (const { width, shortest, longest } of passes) {
      for (const stretch of stretchesOf(words, width, width / 2)) {
        for (const number of this.index.candidates(stretch, true)) {
          const name = this.nameAt(number);
          const { length } = name.words;
          if (length < shortest || length > longest) continue;
          // A word of the name may come up elsewhere in the text too, so each place is tried by itself.
          for (const place of stretchesOf(stretch, length + 4, 2))
            found.push(...this.compare(place, name, true));
          yield;
        }
      }
    }
  }

  private compare(screened: Word[], name: ListedName<Entry>, freeText: boolean): FoundName<Entry>[] {
    const { words: listed, kind, surnameWords } = name;
    const pairs = align(screened, listed);
    const { rarityOf } = this.index;
    const score = scoreOf({ screened, listed, pairs, freeText, kind, surnameWords, rarityOf });
    return score >= THRESHOLD ? [{ name, score, words: explain(pairs, screened, listed) }] : [];
  }

  private nameAt(number: number): ListedName<Entry> {
    return this.names[number] as ListedName<Entry>;
  }
}

function stretchesOf(words: Word[], width: number, step: number): Word[][] {
  const count = 1 + Math.max(0, Math.ceil((words.length - width) / step));
  return Array.from({ length: count }, (_, index) => words.slice(index * step, index * step + width));
}

/** A person has no legal form: in "Ivanov S.A." the letters are initials. */
function withInitials(word: Word): Word {
  return word.role === 'filler' && word.term.key.length === 1 ? { ...word, role: 'initial' } : word;
}

/** Where two names are alike as wholes, the words that are left over on each side stand for each other. */
function withTheRest(pairs: Pair[], screened: Word[], listed: Word[], hasSlip: boolean): Pair[] {
  const rest = (words: Word[], side: 'screened' | 'listed') =>
    [...words.keys()].filter((at) => !pairs.some((pair) => pair[side].includes(at)));
  const last: Pair = {
    how: hasSlip ? 'spelling' : 'joined',
    doubt: 0,
    screened: rest(screened, 'screened'),
    listed: rest(listed, 'listed'),
  };
  return last.screened.length > 0 && last.listed.length > 0 ? [...pairs, last] : pairs;
}

function explain(pairs: Pair[], screened: Word[], listed: Word[]): screening.WordPair[] {
  const written = (words: Word[], positions: number[]) => positions.map((at) => words[at]?.text).join(' ');
  return pairs
    .toSorted((a, b) => (a.screened[0] ?? 0) - (b.screened[0] ?? 0))
    .map((pair) => ({
      screened: written(screened, pair.screened),
      listed: written(listed, pair.listed),
      how: pair.how,
    }));
}
