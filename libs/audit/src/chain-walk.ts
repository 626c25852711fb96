import { NO_HASH, hashOf, type StoredEntry } from './entry.js';
import type { AuditKeys } from './keys.js';

export interface Break {
  kind: 'edited' | 'removed' | 'reordered' | 'forged' | 'checkpoint' | 'record';
  /** The chain that it is in, if it is in one. */
  chain: string | null;
  subject: string | null;
  detail: string;
}

/** Judges one chain, which it is given in the order of `seq`: its entries, and the checkpoints that name them. */
export class ChainWalk {
  private last: StoredEntry | undefined;
  private sealed = { seq: 0, checkpoint: 0 };
  /** The last entry that is old enough to be in a checkpoint. */
  private dueSeq = 0;

  constructor(
    readonly chain: string,
    private readonly keys: AuditKeys,
    private readonly report: (found: Break) => void,
    private readonly sealedUpTo = 0,
  ) {}

  entry(entry: StoredEntry): void {
    const { last } = this;
    const { seq, hash, position } = entry;
    const expected = (last?.seq ?? 0) + 1;
    this.last = entry;
    if (position <= this.sealedUpTo) this.dueSeq = seq;

    if (seq > expected) this.found('removed', `${entries(expected, seq - 1)} missing.`);
    else if (last && position < last.position)
      this.found('reordered', `Entry ${seq} was written before entry ${last.seq}.`);
    else if (!hashOf(last?.hash ?? NO_HASH, entry).equals(hash))
      this.found(
        'edited',
        `Entry ${seq} does not match its hash: it was edited, or it follows another entry than it did.`,
      );
    else if (!this.keys.hasTagged(hash, BigInt(entry.tag)))
      this.found('forged', `Entry ${seq} was written without the service's key.`);
  }

  /** After the entry that it names, if that is there. */
  seal(seq: number, hash: Buffer | null, checkpoint: number): void {
    this.sealed = { seq, checkpoint };
    if (this.last?.seq === seq && !hash?.equals(this.last.hash))
      this.found('forged', `Entry ${seq} is not the one that checkpoint ${checkpoint} signed.`);
  }

  end(): void {
    const { seq, checkpoint } = this.sealed;
    const lastSeq = this.last?.seq ?? 0;
    if (seq > lastSeq) {
      const what = this.last
        ? `Its end is cut off. ${entries(lastSeq + 1, seq)} missing`
        : 'The whole chain is missing';
      this.found('removed', `${what}, though checkpoint ${checkpoint} signed its entry ${seq}.`);
    } else if (this.dueSeq > seq) {
      this.found('checkpoint', `${entries(seq + 1, this.dueSeq)} in no checkpoint, though later ones are.`);
    }
  }

  private found(kind: Break['kind'], detail: string): void {
    this.report({ kind, chain: this.chain, subject: this.last?.subject ?? null, detail });
  }
}

function entries(first: number, last: number): string {
  return first === last ? `Entry ${first} is` : `Entries ${first} to ${last} are`;
}
