import { whyUnstorable, type JsonObject } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import type { Records } from '@countersign/handlers';
import { v7 as orderedUuid } from 'uuid';
import { z } from 'zod';
import type { CallHost } from '../calls/call-host.js';
import { checked, copy } from '../calls/workspace.js';
import { asUuid } from '../ids.js';
import { keyHashes, typeName, type RecordTypes } from './record-types.js';

const MAX_CHARACTERS = 100_000;
const MAX_FOUND = 1_000;

type Stored = { id: string; value: JsonObject };

// Reading locks, so that read, change, write loses no update.
const one = sql<Stored>('SELECT id, value FROM records WHERE type = $1 AND id = $2 FOR UPDATE');
const LIKE = `SELECT id, value FROM records WHERE type = $1 AND value @> $2 ORDER BY id LIMIT ${MAX_FOUND + 1} FOR UPDATE`;
const save = sql(
  'INSERT INTO records VALUES ($1, $2, $3) ON CONFLICT (type, id) DO UPDATE SET value = excluded.value',
);
const remove = sql<Stored>('DELETE FROM records WHERE type = $1 AND id = $2 RETURNING id, value');
const dropKeys = sql('DELETE FROM record_keys WHERE record_id = $1 AND hash <> ALL ($2)');

/** A clash is reported and not raised, so the transaction stays usable by code that catches it. */
const claimKeys = sql<{ key: string[]; hash: string; ours: boolean; fresh: boolean }>(`
  WITH wanted AS (SELECT keys.* FROM (SELECT $3::jsonb AS value) record, LATERAL (${keyHashes('$4')}) keys),
  claimed AS (INSERT INTO record_keys SELECT $1, hash, $2 FROM wanted ORDER BY hash ON CONFLICT DO NOTHING RETURNING hash)
  SELECT key, hash::text, hash IN (SELECT hash FROM claimed) AS fresh,
    hash IN (SELECT hash FROM record_keys WHERE record_id = $2) AS ours
  FROM wanted`);

/** `data`, for one call of a script or a handler. `inTurn` runs each operation after the one before. */
export function recordsOf(
  host: CallHost,
  types: RecordTypes,
  inTurn: <Result>(work: () => Promise<Result>) => Promise<Result>,
): Records {
  const on = <Result>(type: string, work: (tx: Transaction) => Promise<Result>) =>
    inTurn(async () => {
      checked(typeName, type, "A record's type");
      return work((await host.join()).tx);
    });
  const get = async (tx: Transaction, type: string, id: string) =>
    (await tx.query(one, [type, asUuid(id)]))[0]?.value ?? null;

  async function write(
    tx: Transaction,
    type: string,
    change: 'add' | 'update',
    { id, value }: Stored,
  ): Promise<void> {
    const rules = await types.forWriting(tx, type);
    const flaw = rules?.whyInvalid(value);
    if (flaw) throw new Error(`The ${type} is not valid: ${flaw}.`);
    const text = JSON.stringify(value);
    if (rules?.unique.length) {
      const keys = await tx.query(claimKeys, [type, id, text, JSON.stringify(rules.unique)]);
      const clash = keys.find(({ ours, fresh }) => !ours && !fresh);
      if (clash) {
        const claimed = keys.filter(({ fresh }) => fresh).map(({ hash }) => hash);
        await tx.query('DELETE FROM record_keys WHERE record_id = $1 AND hash = ANY ($2)', [id, claimed]);
        throw new Error(`Another ${type} has this "${clash.key.join('" and "')}", which must be unique.`);
      }
      if (change === 'update') await tx.query(dropKeys, [id, keys.map(({ hash }) => hash)]);
    }
    await tx.query(save, [type, id, text]);
    host.recordChanged(type, change, { id, value });
  }

  return {
    add: (type, record) =>
      on(type, async (tx) => {
        const id = orderedUuid();
        await write(tx, type, 'add', { id, value: storable(record) });
        return id;
      }),
    get: (type, id) => on(type, (tx) => get(tx, type, id)),
    find: (type, example = {}) =>
      on(type, async (tx) => {
        const found = await tx.query<Stored>(LIKE, [type, JSON.stringify(storable(example))]);
        if (found.length > MAX_FOUND)
          throw new Error(`More than ${MAX_FOUND} records of the type ${type} match.`);
        return found;
      }),
    update: (type, id, changes) =>
      on(type, async (tx) => {
        const before = await get(tx, type, id);
        if (!before) throw new Error(`There is no ${type} with this id.`);
        const value = storable({ ...before, ...storable(changes) });
        await write(tx, type, 'update', { id, value });
        return copy(value) as JsonObject;
      }),
    remove: (type, id) =>
      on(type, async (tx) => {
        await types.forWriting(tx, type);
        const [gone] = await tx.query(remove, [type, asUuid(id)]);
        if (!gone) return false;
        await tx.query(dropKeys, [id, []]);
        host.recordChanged(type, 'remove', gone);
        return true;
      }),
  };
}

function storable(given: unknown): JsonObject {
  const record = copy(given) as JsonObject;
  checked(z.record(z.string(), z.unknown()), record, 'A record');
  const tooLong = JSON.stringify(record).length > MAX_CHARACTERS;
  const flaw = tooLong
    ? `must have at most ${MAX_CHARACTERS} characters as JSON`
    : whyUnstorable('record', record);
  if (flaw) throw new Error(`A record ${flaw}.`);
  return record;
}
