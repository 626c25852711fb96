import type { AuditEvent } from '@countersign/audit';
import type { Caller } from '@countersign/auth';
import { Refusal, log } from '@countersign/runtime';
import { maySee } from '../access.js';
import { Command } from '../commands/command.js';
import { ALONE } from '../commands/group-commit.js';
import type { EngineContext } from '../context.js';
import { notFound } from '../denial.js';
import type { Lookup } from '../storage/instance-row.js';

/** What was refused is rolled back with its lock, so it has a chain beside the instance's own. */
export const refusalsOf = (instanceId: string): string => `instances/${instanceId}/refusals`;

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
