/**
 * Numbers filed under hashes, in two typed arrays. A `Map` of the half a million keys that a full list needs would
 * take several times the memory, and stall the process whenever it grew. A look-up may yield numbers of other keys.
 */
export class HashIndex {
  private readonly heads: Int32Array;
  /** For each link, its hash, its number and the next link. Link 0 ends a chain. */
  private links = new Int32Array(3 * 64);
  private end = 3;

  constructor(expectedSize: number) {
    this.heads = new Int32Array(2 ** Math.ceil(Math.log2(expectedSize + 16)));
  }

  add(hash: number, value: number): void {
    if (this.end === this.links.length) {
      const links = new Int32Array(2 * this.end);
      links.set(this.links);
      this.links = links;
    }
    const slot = this.slotOf(hash);
    this.links[this.end] = hash;
    this.links[this.end + 1] = value;
    this.links[this.end + 2] = this.heads[slot] as number;
    this.heads[slot] = this.end;
    this.end += 3;
  }

  each(hash: number, visit: (value: number) => void): void {
    const { links } = this;
    for (let link = this.heads[this.slotOf(hash)] as number; link !== 0; link = links[link + 2] as number) {
      if (links[link] === hash) visit(links[link + 1] as number);
    }
  }

  private slotOf(hash: number): number {
    return (hash ^ (hash >>> 15)) & (this.heads.length - 1);
  }
}

/** FNV-1a of the characters from `start` to `end`, less the one at `skip`. `seed` keeps kinds of keys apart. */
export function hashOf(seed: number, text: string, skip = -1, start = 0, end = text.length): number {
  let hash = Math.imul(seed + 1, 0x9e3779b1);
  for (let at = start; at < end; at++) {
    if (at !== skip) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  }
  return hash;
}
