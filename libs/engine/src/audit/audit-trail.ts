import type { Caller } from '@countersign/auth';
import { Refusal, log } from '@countersign/runtime';
import { maySee } from '../access.js';
import type { Command } from '../commands/command.js';
import { loadInstance, type Lookup } from '../commands/instance-row.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';
import { hashOf, type AuditEvent, type StoredEntry } from './chain.js';

export interface Trail {
  /** Whether each entry follows from the one before, and the last is the one that the instance remembers. */
  whole: boolean;
  entries: (Omit<StoredEntry, 'events'> & { events: AuditEvent[]; hash: string })[];
  refusedAttempts: { at: Date; actor: string; attempt: string; refusal: string }[];
}

export function readTrail({ db }: EngineContext, caller: Caller, instanceId: string): Promise<Trail> {
  return db.snapshot(async (tx) => {
    const instance = await loadInstance(tx, 'read', 'instance', instanceId);
    if (!instance || !maySee(caller, instance)) throw notFound('process instance', instanceId);
    const [stored, refusedAttempts] = await Promise.all([
      tx.query<StoredEntry & { hash: Buffer }>(
        'SELECT seq, at, actor, events::text, hash FROM audit_entries WHERE instance_id = $1 ORDER BY seq',
        [instance.id],
      ),
      tx.query<Trail['refusedAttempts'][number]>(
        'SELECT at, actor, attempt, refusal FROM refused_attempts WHERE instance_id = $1 ORDER BY at DESC LIMIT 1000',
        [instance.id],
      ),
    ]);
    const linked = stored.every((entry, index) =>
      hashOf(instance.id, stored[index - 1]?.hash ?? Buffer.alloc(0), entry).equals(entry.hash),
    );
    return {
      whole: linked && stored.at(-1)?.hash.equals(instance.auditHash) === true,
      entries: stored.map(({ events, hash, ...entry }) => ({
        ...entry,
        events: JSON.parse(events) as AuditEvent[],
        hash: hash.toString('hex'),
      })),
      refusedAttempts,
    };
  });
}

/**
 * A person's command on an instance that they can see. If it is refused, that is recorded after the rollback, so
 * that the record survives.
 */
export async function attempt(
  context: EngineContext,
  { caller, action, lookup, id }: { caller: Caller; action: string; lookup: Lookup; id: string },
  decide: (command: Command) => void | Promise<void>,
): Promise<void> {
  let instanceId: string | undefined;
  try {
    await context.locks.transaction(async (_tx, lock) => {
      const command = await lock(lookup, id);
      instanceId = command?.instance.id;
      if (!command || !maySee(caller, command.instance)) {
        throw notFound(lookup === 'task' ? 'task' : 'process instance', id);
      }
      await decide(command);
      await command.finish(caller.subject);
    });
  } catch (error) {
    if (instanceId && error instanceof Refusal && error.kind !== 'invalid') {
      const values = [
        instanceId,
        new Date(context.now()),
        caller.subject,
        `${action} ${lookup} ${id}`,
        error.message,
      ];
      await context.db
        .query('INSERT INTO refused_attempts VALUES ($1, $2, $3, $4, $5)', values)
        .catch((err: unknown) => log.error({ err, instanceId }, 'a refused attempt could not be recorded'));
    }
    throw error;
  }
}
