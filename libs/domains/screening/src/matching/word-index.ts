import { joinSkeletons } from './align.js';
import { HashIndex, hashOf } from './hash-index.js';
import { likenessOf } from './likeness.js';
import type { Term } from './term.js';
import { isCore, type Word } from './words.js';

/** A word of the lists, and the names that have it. */
interface ListedWord {
  term: Term;
  names: number[];
  entries: number;
  lastEntry: object;
}

const KEY = 0;
const SOUND = 1;
const SKELETON = 2;
const LONGEST_JOIN = 4;
/** Only this much of a word is indexed letter by letter. */
const LONGEST_WORD = 40;
/** A word that this many entries have says nothing. */
const COMMONEST = 1_000;
/** A word of so few names is worth comparing them all. */
const RARE = 6;

/** Picks, from tens of thousands of names, the few that are worth comparing with a text. */
export class WordIndex {
  private readonly byKey = new Map<string, ListedWord>();
  private readonly words: ListedWord[] = [];
  /** Words under their spelling and sound with any one letter left out, where two words one slip apart meet. */
  private readonly near: HashIndex;
  /** Names under each few neighbouring words written as one. */
  private readonly joins: HashIndex;
  private readonly coreWords: number[] = [];
  private readonly alike = new WeakMap<Term, ListedWord[]>();
  private readonly shared: Uint8Array;
  private readonly lastVoter: Int32Array;
  private voter = 0;

  constructor(names: number) {
    this.near = new HashIndex(12 * names);
    this.joins = new HashIndex(8 * names);
    this.shared = new Uint8Array(names);
    this.lastVoter = new Int32Array(names);
  }

  /** Names are numbered in the order in which they are added, and an entry's come together. */
  add(words: Word[], entry: object): void {
    const core = words.filter(isCore);
    const name = this.coreWords.push(core.length) - 1;
    for (const { term } of core) {
      const listed = this.byKey.get(term.key) ?? this.addWord(term, entry);
      if (listed.names.at(-1) !== name) listed.names.push(name);
      if (listed.lastEntry !== entry) listed.entries++;
      listed.lastEntry = entry;
    }
    eachJoin(words, (hash) => this.joins.add(hash, name));
  }

  readonly rarityOf = ({ term }: Word): number =>
    Math.max(0, 1 - Math.log(this.byKey.get(term.key)?.entries ?? 1) / Math.log(COMMONEST));

  /** The names that share enough words with these to be a match, or to stand among them. */
  candidates(words: Word[], freeText: boolean): number[] {
    const { shared, lastVoter } = this;
    const touched: number[] = [];
    const vote = (name: number, count = 1) => {
      if (lastVoter[name] === this.voter) return;
      lastVoter[name] = this.voter;
      if (shared[name] === 0) touched.push(name);
      shared[name] = Math.min(255, (shared[name] as number) + count);
    };
    const voteTwice = (name: number) => vote(name, 2);

    const core = words.filter(isCore);
    for (const { term } of core) {
      this.nextVoter();
      eachHashOf(term.key, term.skeleton, (hash) => this.joins.each(hash, voteTwice));
      for (const { names, term: listed } of this.wordsLike(term)) {
        const count = !freeText && names.length <= RARE && listed.key === term.key ? 2 : 1;
        for (const name of names) vote(name, count);
      }
    }
    this.nextVoter();
    eachJoin(words, (hash, key, skeleton) =>
      this.near.each(hash, (index) => {
        const { term, names } = this.words[index] as ListedWord;
        if (term.key === key || term.skeleton === skeleton) names.forEach(voteTwice);
      }),
    );

    return touched.filter((name) => {
      const listed = this.coreWords[name] as number;
      const needed = Math.min(listed, freeText ? Math.max(2, listed - 2) : core.length);
      const enough = (shared[name] as number) >= needed;
      shared[name] = 0;
      return enough;
    });
  }

  private nextVoter(): void {
    this.voter = (this.voter + 1) | 0;
  }

  private addWord(term: Term, entry: object): ListedWord {
    const listed = { term, names: [], entries: 1, lastEntry: entry };
    const index = this.words.push(listed) - 1;
    this.byKey.set(term.key, listed);
    eachNearHash(term, (hash) => this.near.add(hash, index));
    return listed;
  }

  private wordsLike(term: Term): ListedWord[] {
    const known = this.alike.get(term);
    if (known) return known;
    const found: ListedWord[] = [];
    const consider = (index: number) => {
      const listed = this.words[index] as ListedWord;
      if (!found.includes(listed) && likenessOf(term, listed.term)) found.push(listed);
    };
    eachNearHash(term, (hash) => this.near.each(hash, consider));
    this.alike.set(term, found);
    return found;
  }
}

function eachNearHash({ key, sound, skeleton }: Term, visit: (hash: number) => void): void {
  for (let skip = -1; skip < Math.min(key.length, LONGEST_WORD); skip++) visit(hashOf(KEY, key, skip));
  for (let skip = -1; skip < Math.min(sound.length, LONGEST_WORD); skip++) visit(hashOf(SOUND, sound, skip));
  visit(hashOf(SKELETON, skeleton));
}

function eachJoin(words: Word[], visit: (hash: number, key: string, skeleton: string) => void): void {
  for (let first = 0; first < words.length - 1; first++) {
    let { key, skeleton } = (words[first] as Word).term;
    for (let last = first + 1; last < Math.min(words.length, first + LONGEST_JOIN); last++) {
      const { term } = words[last] as Word;
      key += term.key;
      skeleton = joinSkeletons(skeleton, term.skeleton);
      eachHashOf(key, skeleton, (hash) => visit(hash, key, skeleton));
    }
  }
}

/** Too many words share a skeleton of fewer than four consonants for it to be worth following. */
function eachHashOf(key: string, skeleton: string, visit: (hash: number) => void): void {
  visit(hashOf(KEY, key));
  if (skeleton.length >= 4) visit(hashOf(SKELETON, skeleton));
}
