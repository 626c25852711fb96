import { formsOf } from '../reading/other-forms.js';
import { HashIndex, hashOf } from './hash-index.js';
import { runsOf } from '../scoring/joins.js';
import { likenessOf } from '../scoring/likeness.js';
import { DOUBT_OF_A_LONE_WORD } from '../scoring/enough.js';
import type { Term } from '../reading/term.js';
import { Votes } from './votes.js';
import { isCore, type Word } from '../reading/words.js';

/** A word of the lists, and the names that have it. */
interface ListedWord {
  term: Term;
  names: number[];
  /** Those that have no other word, which are kept apart. */
  alone: number[];
  entries: number;
  lastEntry: object;
}

/** What the lists have that a word may stand for. */
interface Alike {
  words: { listed: ListedWord; doubt: number }[];
  /** The names that write it as several words. */
  parted: number[];
  /** How many names have it, in any spelling of the same sound. */
  bearers: number;
}

const KEY = 0;
const SOUND = 1;
const SKELETON = 2;
const LONGEST_JOIN = 4;
/** Only this much of a word is indexed letter by letter. */
const LONGEST_WORD = 40;
/** A word that this many entries have says nothing. */
const COMMONEST = 1_000;
/** Relatives and subsidiaries share a word that is no less rare for it. */
const FAMILY = 3;
/** A word of so few names is worth comparing them all. */
const RARE = 3;
/** Of a word of so few, those are worth it whose other words begin as the text's do. */
const UNCOMMON = 150;

/** Picks, from tens of thousands of names, the few that are worth comparing with a text. */
export class WordIndex {
  private readonly byKey = new Map<string, ListedWord>();
  private readonly words: ListedWord[] = [];
  /** Words under their spelling and sound with any one letter left out, where two words one slip apart meet. */
  private readonly near: HashIndex;
  /** Names under each few neighbouring words written as one. */
  private readonly joins: HashIndex;
  private readonly coreWords: Word[][] = [];
  private readonly lengths: number[] = [];
  private readonly initials: number[] = [];
  private readonly alike = new WeakMap<Term, Alike>();
  private readonly votes: Votes;

  constructor(names: number) {
    this.near = new HashIndex(12 * names);
    this.joins = new HashIndex(8 * names);
    this.votes = new Votes(names);
  }

  /** Names are numbered in the order in which they are added, and an entry's come together. */
  add(words: Word[], entry: object): void {
    const core = words.filter(isCore);
    const name = this.coreWords.push(core) - 1;
    this.lengths.push(core.length);
    this.initials.push(initialsOf(core));
    for (const { term } of core) {
      const listed = this.byKey.get(term.key) ?? this.addWord(term, entry);
      const names = core.length === 1 ? listed.alone : listed.names;
      if (names.at(-1) !== name) names.push(name);
      if (listed.lastEntry !== entry) listed.entries++;
      listed.lastEntry = entry;
    }
    eachJoin(words, (hash) => this.joins.add(hash, name));
  }

  readonly rarityOf = ({ term }: Word): number => {
    const entries = Math.max(FAMILY, this.byKey.get(term.key)?.entries ?? 0);
    return Math.max(0, 1 - Math.log(entries / FAMILY) / Math.log(COMMONEST / FAMILY));
  };

  /** The names that share enough words with these to be a match, or to stand among them. */
  candidates(words: Word[], freeText: boolean): number[] {
    const { votes } = this;
    const core = words.filter(isCore);
    for (const [at, { term, role }] of core.entries()) {
      // A sentence may repeat a word, and that finds no more of a name.
      if (freeText && core.findIndex((word) => word.term === term) < at - 3) continue;
      const alike = this.alikeOf(term);
      votes.nextVoter();
      votes.cast(alike.parted, 2);
      for (const { listed, doubt } of alike.words) {
        const isSame = listed.term.sound === term.sound;
        votes.cast(
          listed.names,
          isSame && !freeText && alike.bearers <= RARE ? 2 : 1,
          isSame && alike.bearers <= UNCOMMON,
        );
        if (core.length === 1 || (role === 'name' && doubt <= DOUBT_OF_A_LONE_WORD))
          votes.cast(listed.alone, 1);
      }
    }
    votes.nextVoter();
    eachJoin(words, (hash, key, skeleton) =>
      this.near.each(hash, (index) => {
        const { term, names, alone } = this.words[index] as ListedWord;
        if (term.key !== key && term.skeleton !== skeleton) return;
        votes.cast(names, 2);
        votes.cast(alone, 2);
      }),
    );

    const initials = initialsOf(core);
    return votes.count((name, count, isAnchored) => {
      const listed = this.lengths[name] as number;
      // Common words alone cannot make up for one that is missing.
      if (freeText)
        return count >= listed || (count >= Math.max(2, listed - 2) && (isAnchored || count >= 4));
      const needed = Math.min(listed, core.length);
      if (count >= needed) return true;
      if (count < needed - 1 || core.length > listed + 2) return false;
      // The index does not know words that are two slips apart or shortened, but those mostly begin alike.
      const both = initials | (this.initials[name] as number);
      const beginAlike = both === initials || both === this.initials[name];
      if (count >= 2 && listed === core.length && listed > 2) return true;
      return (
        beginAlike && (isAnchored || count >= 2) && haveDistantWords(core, this.coreWords[name] as Word[])
      );
    });
  }

  private addWord(term: Term, entry: object): ListedWord {
    const listed = { term, names: [], alone: [], entries: 1, lastEntry: entry };
    const index = this.words.push(listed) - 1;
    this.byKey.set(term.key, listed);
    eachNearHash(term, (hash) => this.near.add(hash, index));
    return listed;
  }

  private alikeOf(term: Term): Alike {
    const known = this.alike.get(term);
    if (known) return known;
    const near = new Set<ListedWord | undefined>(formsOf(term.key)?.map((form) => this.byKey.get(form)));
    eachNearHash(term, (hash) => this.near.each(hash, (index) => near.add(this.words[index])));
    const alike: Alike = { words: [], parted: [], bearers: 0 };
    for (const listed of near) {
      const likeness = listed && likenessOf(term, listed.term);
      if (!likeness) continue;
      alike.words.push({ listed, doubt: likeness.doubt });
      if (listed.term.sound === term.sound) alike.bearers += listed.names.length;
    }
    eachHashOf(term.key, term.skeleton, (hash) => this.joins.each(hash, (name) => alike.parted.push(name)));
    this.alike.set(term, alike);
    return alike;
  }
}

function haveDistantWords(screened: Word[], listed: Word[]): boolean {
  for (const { term: a } of screened) {
    for (const { term: b } of listed) {
      if (a.sound[0] === b.sound[0] && (likenessOf(a, b)?.doubt ?? 0) >= 0.2) return true;
    }
  }
  return false;
}

function initialsOf(words: Word[]): number {
  return words.reduce((bits, { term }) => bits | (1 << (term.sound.charCodeAt(0) % 32)), 0);
}

function eachNearHash({ key, sound, skeleton, other }: Term, visit: (hash: number) => void): void {
  if (other) visit(hashOf(SKELETON, other.skeleton));
  for (let skip = -1; skip < Math.min(key.length, LONGEST_WORD); skip++) visit(hashOf(KEY, key, skip));
  for (let skip = -1; skip < Math.min(sound.length, LONGEST_WORD); skip++) visit(hashOf(SOUND, sound, skip));
  visit(hashOf(SKELETON, skeleton));
}

function eachJoin(words: Word[], visit: (hash: number, key: string, skeleton: string) => void): void {
  for (const { key, skeleton } of runsOf(words, LONGEST_JOIN))
    eachHashOf(key, skeleton, (hash) => visit(hash, key, skeleton));
}

/** Too many words share a skeleton of fewer than four consonants for it to be worth following. */
function eachHashOf(key: string, skeleton: string, visit: (hash: number) => void): void {
  visit(hashOf(KEY, key));
  if (skeleton.length >= 4) visit(hashOf(SKELETON, skeleton));
}
