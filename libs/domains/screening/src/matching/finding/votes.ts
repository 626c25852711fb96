/** How many of a text's words each listed name has. It is used again for every text, so it allocates nothing. */
export class Votes {
  private readonly counts: Uint8Array;
  private readonly lastVoter: Int32Array;
  private readonly anchors: Uint8Array;
  private readonly voted: Int32Array;
  private size = 0;
  private voter = 0;

  constructor(names: number) {
    this.counts = new Uint8Array(names);
    this.anchors = new Uint8Array(names);
    this.lastVoter = new Int32Array(names);
    this.voted = new Int32Array(names);
  }

  /** A voter is a word of the text. Only its first vote for a name counts. */
  nextVoter(): void {
    this.voter = (this.voter + 1) | 0;
  }

  /** An anchor is a word that is both exact and uncommon. */
  cast(names: readonly number[], count: number, isAnchor = false): void {
    const { counts, lastVoter, voter } = this;
    for (const name of names) {
      if (isAnchor) this.anchors[name] = 1;
      if (lastVoter[name] === voter) continue;
      lastVoter[name] = voter;
      if (counts[name] === 0) this.voted[this.size++] = name;
      counts[name] = Math.min(255, (counts[name] as number) + count);
    }
  }

  /** The names that have enough. Afterwards none has any. */
  count(isEnough: (name: number, votes: number, isAnchored: boolean) => boolean): number[] {
    const { counts, anchors, voted } = this;
    const chosen: number[] = [];
    for (let at = 0; at < this.size; at++) {
      const name = voted[at] as number;
      if (isEnough(name, counts[name] as number, anchors[name] === 1)) chosen.push(name);
      counts[name] = anchors[name] = 0;
    }
    this.size = 0;
    return chosen;
  }
}
