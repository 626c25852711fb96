import { verify } from 'node:crypto';
import { NO_HASH, hashOf } from './entry.js';
import type { Chain, Proof } from './reading.js';

/** A chain that can be checked away from the service. */
export interface Evidence extends Chain {
  proof: Proof | null;
}

/** Evidence as it is after a journey through JSON. */
interface Exported {
  entries: (Omit<Chain['entries'][number], 'at' | 'events'> & { at: string; events: object[] })[];
  proof: Proof | null;
}

/** Why exported evidence does not hold, if it does not. `publicKeys` are those, in PEM, that the reader trusts. */
export function faultOf({ entries, proof }: Exported, publicKeys: string[]): string | undefined {
  let previous: Buffer = NO_HASH;
  for (const entry of entries) {
    previous = hashOf(previous, { ...entry, at: new Date(entry.at), events: JSON.stringify(entry.events) });
    if (previous.toString('hex') !== entry.hash) return `Entry ${entry.seq} does not match its hash.`;
  }
  const last = entries.at(-1);
  if (!proof) return last && 'No checkpoint covers its last entry.';
  if (!last || !proof.statement.split('\n').includes(`${last.chain} ${last.seq} ${last.hash}`))
    return 'Its checkpoint signed another last entry.';
  const [statement, signature] = [Buffer.from(proof.statement), Buffer.from(proof.signature, 'base64')];
  const signed = publicKeys.some((key) => verify(null, statement, key, signature));
  return signed ? undefined : 'Its checkpoint was not signed by any of the trusted keys.';
}
