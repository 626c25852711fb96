import { Tokens, type InstanceState, type Run, type Token } from '@countersign/bpmn';
import { sql, type Queryable, type Transaction } from '@countersign/database';
import { LRUCache } from 'lru-cache';
import type { InstanceRow } from './instance-row.js';
import { rowsOf, tokenOf, type TokenRow } from './token-rows.js';

/** `apart` is the instance's id, if its tokens are rows of their own. */
export type StoredState = InstanceState & { apart?: string };

const TOKENS_IN_ONE_ROW = 32;
const LOOP_IN_ONE_ROW = 32;
const CACHED_TOKENS = 100_000;

const changedSince = sql<TokenRow & { seq: number }>(
  'SELECT id, part, seq, token FROM tokens WHERE root_id = $1 AND seq > $2 AND (token IS NOT NULL OR $2 > 0)',
);
const save = sql(`
  INSERT INTO tokens SELECT $1, $2, id, part, token FROM json_to_recordset($3) AS changed (id integer, part text, token json)
  ON CONFLICT (root_id, id, part) DO UPDATE SET seq = excluded.seq, token = excluded.token`);

/**
 * A small instance is read and written whole. A large one, such as a multi-instance of a thousand, would then cost
 * a thousand tokens for each of its thousand commands. So its tokens are rows, stamped with the command that wrote
 * them, and a node reads only those that changed since the copy that it holds.
 */
export class StateStore {
  private readonly cache = new LRUCache<string, { seq: number; tokens: Tokens }>({
    maxSize: CACHED_TOKENS,
    sizeCalculation: ({ tokens }) => Math.max(tokens.size, 1_000),
  });
  /** What these transactions read may never commit. */
  private readonly writers = new WeakSet<Queryable>();

  async read(db: Queryable, rootId: string): Promise<Tokens> {
    const held = this.cache.get(rootId);
    let seq = held?.seq ?? 0;
    const byToken = new Map<number, TokenRow[]>();
    for (const row of await db.query(changedSince, [rootId, seq])) {
      byToken.getOrInsert(row.id, []).push(row);
      seq = Math.max(seq, row.seq);
    }
    const layer = new Tokens(held?.tokens);
    for (const [id, rows] of byToken) layer.put(id, tokenOf(rows, layer.peek(id)));
    const tokens = byToken.size === 0 && held ? held.tokens : layer.compacted();
    if (!this.writers.has(db)) this.cache.set(rootId, { seq, tokens });
    return tokens;
  }

  /** Returns what goes into the instance's row. */
  write(tx: Transaction, { id, state: was, auditSeq }: InstanceRow, run: Run): StoredState | null {
    const { tokens, stored } = run;
    if (tokens.size === 0) {
      if (was?.apart) tx.send('DELETE FROM tokens WHERE root_id = $1', [id]);
      this.cache.delete(id);
      return null;
    }
    if (!was?.apart && tokens.size <= TOKENS_IN_ONE_ROW && !tokens.all().some(isLongLoop))
      return run.snapshot();
    const rows = was?.apart
      ? [...tokens.changed].flatMap(([tokenId, token]) => rowsOf(tokenId, token, stored.peek(tokenId)))
      : tokens.all().flatMap((token) => rowsOf(token.id, token, undefined));
    this.writers.add(tx);
    if (rows.length > 0) tx.send(save, [id, auditSeq, JSON.stringify(rows)]);
    return { ...run.state, tokens: {}, apart: id };
  }
}

function isLongLoop({ loop }: Token): boolean {
  return (loop?.total ?? 0) > LOOP_IN_ONE_ROW;
}
