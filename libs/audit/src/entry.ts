import { hash as digest } from 'node:crypto';
import { v5 as namedUuid } from 'uuid';

export interface AuditEvent {
  type: string;
  [detail: string]: unknown;
}

/** What one transaction did. `actor` is null when no person asked for it. */
export interface Act {
  at: number;
  actor: string | null;
  events: AuditEvent[];
}

/** The last entry of a chain. An empty chain has `seq` 0 and an empty hash. */
export interface Head {
  chain: string;
  seq: number;
  hash: Buffer;
}

/** A row of `audit_entries`, as `ENTRY_COLUMNS` selects it. */
export interface StoredEntry extends Head {
  position: number;
  at: Date;
  tag: string;
  subject: string | null;
  actor: string | null;
  /** As text, since the hash covers its exact bytes. */
  events: string;
}

export const ENTRY_COLUMNS = 'chain, seq, position::float8, at, tag, subject, actor, events::text, hash';

export const NO_HASH = Buffer.alloc(0);

const SUBJECTS = '6f1c1a0e-5d0b-4f55-9a57-0c6a3d1e7b42';

/** The chain of a subject such as `accounts/ID`. */
export function chainOf(subject: string): string {
  return namedUuid(Buffer.from(subject), SUBJECTS);
}

export function hashOf(
  previous: Buffer,
  { chain, seq, at, subject, actor, events }: Omit<StoredEntry, 'position' | 'tag' | 'hash'>,
): Buffer {
  const heading = JSON.stringify([previous.toString('hex'), chain, seq, at, subject, actor]);
  return digest('sha256', `${heading}\n${events}`, 'buffer');
}
