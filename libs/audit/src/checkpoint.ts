import { hash as digest } from 'node:crypto';

/** A row of `audit_checkpoints`, as `CHECKPOINT_COLUMNS` selects it. */
export interface Checkpoint {
  number: number;
  at: Date;
  upTo: number;
  /** The fingerprint of the checkpoint before. */
  previous: Buffer;
  chains: string[];
  seqs: number[];
  hashes: Buffer[];
  signature: Buffer;
}

export const CHECKPOINT_COLUMNS =
  'number, at, up_to::float8 AS "upTo", previous, chains, seqs, hashes, signature';

/** The text that is signed. */
export function statementOf({
  number,
  at,
  upTo,
  previous,
  chains,
  seqs,
  hashes,
}: Omit<Checkpoint, 'signature'>): string {
  const heading = JSON.stringify([
    'countersign audit checkpoint',
    number,
    at,
    upTo,
    previous.toString('hex'),
  ]);
  const heads = chains.map((chain, index) => `${chain} ${seqs[index]} ${hashes[index]?.toString('hex')}`);
  return [heading, ...heads].join('\n');
}

export function fingerprintOf(checkpoint: Omit<Checkpoint, 'signature'>): Buffer {
  return digest('sha256', statementOf(checkpoint), 'buffer');
}

/** Enough to tell, later and from outside the database, whether the trail still leads through this checkpoint. */
export function witnessOf(checkpoint: Checkpoint): string {
  return `${checkpoint.number}:${fingerprintOf(checkpoint).toString('hex')}`;
}
