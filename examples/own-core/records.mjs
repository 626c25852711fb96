// What the core lacks: a record for each key, with the first answers and the tombstones, and a way to make a call
// exactly once. The records are in PostgreSQL, so the adapter may crash, and may run on several nodes.
import { randomUUID } from 'node:crypto';
import { ownCore } from 'countersign';
import pg from 'pg';

const SCHEMA = `
  SELECT pg_advisory_xact_lock(0);
  CREATE SCHEMA IF NOT EXISTS own_core;
  CREATE TABLE IF NOT EXISTS own_core.record (
    kind text, key text COLLATE "C", state jsonb NOT NULL, saved_at timestamptz NOT NULL, PRIMARY KEY (kind, key))`;
const LOAD = `
  SELECT state, extract(epoch FROM clock_timestamp() - saved_at) * 1000 AS "ageMs"
  FROM own_core.record WHERE kind = $1 AND key = $2`;
const SAVE = `
  INSERT INTO own_core.record VALUES ($1, $2, $3, clock_timestamp())
  ON CONFLICT (kind, key) DO UPDATE SET state = excluded.state, saved_at = excluded.saved_at`;

/** `doubtMs`: the core has either carried out a call by this long after it was sent, or never will. */
export async function openRecords(databaseUrl, core, doubtMs) {
  // Reads have connections of their own, so that whoever holds a record may read others.
  const [pool, readers] = [poolOf(databaseUrl), poolOf(databaseUrl)];
  await pool.query(SCHEMA);

  /** Returns `[key, state]` for each. */
  async function read(kind, where, ...values) {
    const text = `SELECT key, state FROM own_core.record WHERE kind = $1 AND ${where}`;
    return (await readers.query({ text, rowMode: 'array' }, [kind, ...values])).rows;
  }
  const find = (kind, keys) => read(kind, 'key = ANY ($2) ORDER BY key', keys);

  return {
    /** Runs `work` on the key's record, which nobody else has meanwhile. */
    async with(kind, key, work) {
      const client = await pool.connect();
      const lock = (verb) =>
        client.query(`SELECT pg_advisory_${verb}(hashtextextended($1, 0))`, [`${kind}/${key}`]);
      try {
        // The session's lock, not a transaction's: an intention must be committed before the core is called.
        await lock('lock');
        const [{ state = {}, ageMs } = {}] = (await client.query(LOAD, [kind, key])).rows;
        const record = new Record(state, core, (next) => client.query(SAVE, [kind, key, next]));
        await record.settleDoubt(Number(ageMs) > doubtMs);
        return await work(record);
      } finally {
        await lock('unlock').then(() => client.release(), client.release);
      }
    },

    find,
    /** The records of a Selection. */
    select: (kind, { correlationIds, after, upTo, limit }) =>
      correlationIds.length > 0
        ? find(kind, correlationIds)
        : read(
            kind,
            "key > $2 AND ($3 = '' OR key <= $3) ORDER BY key LIMIT $4",
            after,
            upTo,
            limit || 5_000,
          ),
    close: () => Promise.all([pool.end(), readers.end()]),
  };
}

/** A connection that is lost fails its statements, and must not end the process. */
function poolOf(connectionString) {
  const ignore = () => undefined;
  return new pg.Pool({ connectionString })
    .on('error', ignore)
    .on('connect', (client) => client.on('error', ignore));
}

class Record {
  constructor(state, core, write) {
    Object.assign(this, { state, core, write });
  }

  async save(changes) {
    await this.write({ ...this.state, ...changes });
    Object.assign(this.state, changes);
  }

  /**
   * Makes a call that is not safe to repeat. If the core accepts it, `changes` are saved, and the core's id as
   * `state[operation]`. Otherwise this returns the core's error. Until either is known, the record is in doubt.
   */
  async call(operation, request, changes = {}) {
    const reference = randomUUID();
    await this.save({ doubt: { operation, reference, changes } });
    const result = await this.core(operation, { ...request, reference });
    await this.conclude(result.error ? null : result);
    return result.error;
  }

  /** After a crash or a lost reply, nothing else is done under this key until the core has said what happened. */
  async settleDoubt(longPast) {
    if (!this.state.doubt) return;
    const result = await this.core('find', { reference: this.state.doubt.reference });
    if (!result && !longPast)
      throw new ownCore.Refusal('unavailable', 'An earlier call may yet reach the core.');
    await this.conclude(result);
  }

  conclude(result) {
    const { operation, changes } = this.state.doubt;
    return this.save({ doubt: null, ...(result && { ...changes, [operation]: result.id ?? true }) });
  }
}
