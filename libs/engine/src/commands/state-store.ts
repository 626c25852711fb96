import type { InstanceState, Run, Token } from '@countersign/bpmn';
import { sql, type Queryable, type Transaction } from '@countersign/database';
import { LRUCache } from 'lru-cache';
import type { InstanceRow } from './instance-row.js';

/** `apart` is the instance's id, if its tokens are rows of their own. */
export type StoredState = InstanceState & { apart?: string };

type Tokens = Record<number, Token>;

const TOKENS_IN_ONE_ROW = 32;
const CACHED_TOKENS = 100_000;

const changedSince = sql<{ id: number; seq: number; token: Token | null }>(
  'SELECT id, seq, token FROM tokens WHERE root_id = $1 AND seq > $2 AND (token IS NOT NULL OR $2 > 0)',
);

const save = sql(`
  INSERT INTO tokens SELECT $1, $2, id, token FROM json_to_recordset($3) AS changed (id integer, token json)
  ON CONFLICT (root_id, id) DO UPDATE SET seq = excluded.seq, token = excluded.token`);

/**
 * A small instance is read and written whole. A large one, such as a multi-instance of a thousand, would then cost
 * a thousand tokens for each of its thousand commands. So its tokens are rows, stamped with the command that wrote
 * them, and a node reads only those that changed since the copy that it holds.
 */
export class StateStore {
  private readonly cache = new LRUCache<string, { seq: number; tokens: Tokens; size: number }>({
    maxSize: CACHED_TOKENS,
    sizeCalculation: ({ size }) => Math.max(size, 1_000),
  });
  /** What these transactions read may never commit. */
  private readonly writers = new WeakSet<Queryable>();

  async read(db: Queryable, stored: StoredState | null): Promise<InstanceState> {
    const { apart, ...state } = stored ?? { lastTokenId: 0, tokens: {} };
    if (!apart) return state;
    let { seq, tokens, size } = this.cache.get(apart) ?? { seq: 0, tokens: {}, size: 0 };
    const rows = await db.query(changedSince, [apart, seq]);
    tokens = { ...tokens };
    for (const { id, token, seq: writtenAt } of rows) {
      size += Number(token !== null) - Number(id in tokens);
      if (token) tokens[id] = Object.freeze(token);
      else Reflect.deleteProperty(tokens, id);
      seq = Math.max(seq, writtenAt);
    }
    if (!this.writers.has(db)) this.cache.set(apart, { seq, tokens, size });
    return { ...state, tokens: { ...tokens } };
  }

  /** Returns what goes into the instance's row. `before` holds the tokens as they were read. */
  write(
    tx: Transaction,
    { id, state: was, auditSeq }: InstanceRow,
    run: Run,
    before: Tokens,
  ): StoredState | null {
    if (!run.root) {
      if (was?.apart) tx.send('DELETE FROM tokens WHERE root_id = $1', [id]);
      this.cache.delete(id);
      return null;
    }
    if (!was?.apart && run.tokenCount <= TOKENS_IN_ONE_ROW) return run.state;

    const stored: Tokens = was?.apart ? before : {};
    const { tokens } = run.state;
    const changed: { id: number; token: Token | null }[] = [];
    for (const token of Object.values(tokens)) {
      const old = stored[token.id];
      if (token !== old && JSON.stringify(token) !== JSON.stringify(old))
        changed.push({ id: token.id, token });
    }
    for (const old of Object.values(stored))
      if (!(old.id in tokens)) changed.push({ id: old.id, token: null });
    this.writers.add(tx);
    tx.send(save, [id, auditSeq, JSON.stringify(changed)]);
    return { ...run.state, tokens: {}, apart: id };
  }
}
