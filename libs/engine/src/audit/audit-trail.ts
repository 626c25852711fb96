import { chainOf, type AuditEvent, type Chain, type ReadEntry } from '@countersign/audit';
import type { Caller } from '@countersign/auth';
import { Refusal, log } from '@countersign/runtime';
import { maySee } from '../access.js';
import { ALONE } from '../commands/group-commit.js';
import { Command } from '../commands/command.js';
import { loadInstance, type Lookup } from '../commands/instance-row.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';

export interface Trail {
  /** Whether each entry follows from the one before, and the last is the one that the instance remembers. */
  whole: boolean;
  entries: ReadEntry[];
  refusedAttempts: { at: Date; actor: string; attempt: string; refusal: string }[];
}

const MAX_REFUSALS_SHOWN = 1_000;

/** What was refused is rolled back with its lock, so it has a chain beside the instance's own. */
export const refusalsOf = (instanceId: string): string => `instances/${instanceId}/refusals`;

export function readTrail({ db, audit }: EngineContext, caller: Caller, instanceId: string): Promise<Trail> {
  return db.snapshot(async (tx) => {
    const instance = await loadInstance(tx, 'read', 'instance', instanceId);
    if (!instance || !maySee(caller, instance)) throw notFound('process instance', instanceId);
    const [{ entries, breaks }, refusals] = await Promise.all([
      audit.chain(instance.id, tx),
      audit.chain(chainOf(refusalsOf(instance.id)), tx),
    ]);
    return {
      whole: breaks.length === 0 && entries.at(-1)?.hash === instance.auditHash.toString('hex'),
      entries,
      refusedAttempts: attemptsIn(refusals),
    };
  });
}

function attemptsIn({ entries }: Chain): Trail['refusedAttempts'] {
  return entries
    .slice(-MAX_REFUSALS_SHOWN)
    .reverse()
    .map(({ at, actor, events: [event] }) => ({
      at,
      actor: actor ?? '',
      attempt: String(event?.attempt),
      refusal: String(event?.refusal),
    }));
}

/** A person's command on an instance that they can see. */
export async function attempt(
  context: EngineContext,
  { caller, action, lookup, id }: { caller: Caller; action: string; lookup: Lookup; id: string },
  decide: (command: Command) => void | Promise<void>,
): Promise<void> {
  let instanceId: string | undefined;
  async function work(command: Command | undefined): Promise<void> {
    instanceId = command?.instance.id;
    if (!command || !maySee(caller, command.instance)) {
      throw notFound(lookup === 'task' ? 'task' : 'process instance', id);
    }
    await decide(command);
    await command.finish(caller.subject);
  }
  try {
    const { groups, locks } = context;
    const done =
      lookup === 'task'
        ? await groups.on(id, async (tx, row) => work(await Command.of(context, tx, row)))
        : ALONE;
    if (done === ALONE) await locks.transaction(async (_tx, lock) => work(await lock(lookup, id)));
  } catch (error) {
    if (instanceId)
      await recordRefusal(context, refusalsOf(instanceId), caller, `${action} ${lookup} ${id}`, error);
    throw error;
  }
}

/** After the rollback, so that the record survives. Malformed input is a slip, and is left out. */
export async function recordRefusal(
  { audit }: EngineContext,
  subject: string,
  caller: Caller,
  attempted: string,
  error: unknown,
): Promise<void> {
  if (!(error instanceof Refusal) || error.kind === 'invalid') return;
  const event: AuditEvent = { type: 'refused', attempt: attempted, refusal: error.message };
  await audit
    .recordApart(subject, caller.subject, event)
    .catch((err: unknown) => log.error({ err, subject }, 'a refused attempt could not be recorded'));
}
