import type { Queryable } from '@countersign/database';
import { ChainWalk, type Break } from './chain-walk.js';
import { CHECKPOINT_COLUMNS, fingerprintOf, statementOf, witnessOf, type Checkpoint } from './checkpoint.js';
import { ENTRY_COLUMNS, NO_HASH, type StoredEntry } from './entry.js';
import { inBatches } from './in-batches.js';
import type { AuditKeys } from './keys.js';

export interface Verification {
  whole: boolean;
  /** The first thousand of `breakCount`. */
  breaks: Break[];
  breakCount: number;
  checked: { entries: number; chains: number; checkpoints: number };
  /** Entries that are newer than the last checkpoint. */
  unsealed: number;
  /** Keep `witness`, and give it to the next verification. */
  checkpoint: { number: number; at: Date; witness: string } | null;
}

/** What only the service that keeps a trail knows. */
export interface Owner {
  /** What its chains without a subject are about. */
  subjectsOf(db: Queryable, chains: string[]): Promise<Map<string, string>>;
  /** Where its own tables and the trail disagree. */
  disagreements(tx: Queryable): AsyncIterable<Break>;
}

const MAX_BREAKS = 1_000;

const ENTRIES_AND_SEALS = `
  SELECT ${ENTRY_COLUMNS}, sealed_by, sealed_hash FROM audit_entries FULL JOIN (
    SELECT number AS sealed_by, head.* FROM audit_checkpoints, unnest(chains, seqs, hashes) head (chain, seq, sealed_hash)
  ) seals USING (chain, seq) ORDER BY chain, seq, sealed_by`;

type Joined = Omit<StoredEntry, 'hash'> & {
  hash: Buffer | null;
  sealed_by: number | null;
  sealed_hash: Buffer | null;
};

/** Reads the whole trail in the snapshot `tx`, in constant memory. `witnesses` are checkpoints that it once had. */
export async function verify(
  tx: Queryable,
  keys: AuditKeys,
  witnesses: string[],
  owner: Owner | undefined,
): Promise<Verification> {
  const breaks: Break[] = [];
  let breakCount = 0;
  const report = (found: Break) => {
    if (++breakCount <= MAX_BREAKS) breaks.push(found);
  };

  const { last, checkpoints } = await checkCheckpoints(tx, keys, witnesses, (detail) =>
    report({ kind: 'checkpoint', chain: null, subject: 'checkpoints', detail }),
  );
  const { unsealed, ...counted } = await checkChains(tx, keys, last?.upTo ?? 0, report);
  for await (const found of owner?.disagreements(tx) ?? []) report(found);

  const subjects = await owner?.subjectsOf(
    tx,
    breaks.flatMap(({ chain }) => chain ?? []),
  );
  for (const found of breaks) found.subject ??= subjects?.get(found.chain ?? '') ?? found.chain;
  return {
    whole: breakCount === 0,
    breaks,
    breakCount,
    checked: { ...counted, checkpoints },
    unsealed,
    checkpoint: last ? { number: last.number, at: last.at, witness: witnessOf(last) } : null,
  };
}

async function checkCheckpoints(
  tx: Queryable,
  keys: AuditKeys,
  witnesses: string[],
  report: (detail: string) => void,
) {
  const unmet = new Set(witnesses);
  let last: Checkpoint | undefined;
  let previous: Buffer = NO_HASH;
  let checkpoints = 0;
  const all = `SELECT ${CHECKPOINT_COLUMNS} FROM audit_checkpoints ORDER BY number`;
  for await (const checkpoint of inBatches<Checkpoint>(tx, all, 20)) {
    const { number, signature } = checkpoint;
    const expected = (last?.number ?? 0) + 1;
    if (!keys.hasSigned(statementOf(checkpoint), signature))
      report(`Checkpoint ${number} was edited, or was signed by a key that this service does not have.`);
    else if (number === expected + 1) report(`Checkpoint ${expected} is missing.`);
    else if (number > expected) report(`Checkpoints ${expected} to ${number - 1} are missing.`);
    else if (!checkpoint.previous.equals(previous))
      report(`Checkpoint ${number} does not follow the one before it.`);
    previous = fingerprintOf(checkpoint);
    unmet.delete(`${number}:${previous.toString('hex')}`);
    last = checkpoint;
    checkpoints++;
  }
  for (const witness of unmet)
    report(
      `Checkpoint ${parseInt(witness)} was seen before, and is gone: the trail was cut back or replaced.`,
    );
  return { last, checkpoints };
}

async function checkChains(
  tx: Queryable,
  keys: AuditKeys,
  sealedUpTo: number,
  report: (found: Break) => void,
) {
  const counted = { entries: 0, chains: 0, unsealed: 0 };
  let walk: ChainWalk | undefined;
  let seq: number | undefined;
  for await (const row of inBatches<Joined>(tx, ENTRIES_AND_SEALS)) {
    if (walk?.chain !== row.chain) {
      walk?.end();
      walk = new ChainWalk(row.chain, keys, report, sealedUpTo);
      seq = undefined;
      counted.chains++;
    }
    // An entry comes twice if two checkpoints name it.
    if (row.hash && row.seq !== seq) {
      walk.entry(row as StoredEntry);
      counted.entries++;
      if (row.position > sealedUpTo) counted.unsealed++;
    }
    seq = row.seq;
    if (row.sealed_by !== null) walk.seal(row.seq, row.sealed_hash, row.sealed_by);
  }
  walk?.end();
  return counted;
}
