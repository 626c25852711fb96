import { nextTurn, type Turn } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { v7 as orderedUuid } from 'uuid';
import type { Command } from '../commands/command.js';
import type { EngineContext } from '../context.js';
import { addStartTimer } from '../events/starts.js';
import { beginInstance } from '../instances/begin-instance.js';
import type { LeasedJob } from './job-store.js';

/** A new version waits for this, and so finds the next turn to remove. */
const holdArmed = sql(
  'SELECT FROM armed_definitions WHERE definition_id = (SELECT definition_id FROM jobs WHERE id = $1) FOR SHARE',
);
const takeStartTimer = sql<{ definition_id: string; turn: Turn | null }>(
  'DELETE FROM jobs WHERE id = $1 AND lease = $2 RETURNING definition_id, turn',
);
const takeTurn = sql<{ definition_id: string; turn: Turn | null }>(
  'UPDATE jobs SET turn = NULL FROM jobs was WHERE jobs.id = $1 AND was.id = $1 RETURNING was.definition_id, was.turn',
);

/** The timer goes, and its next turn and its instance come, in one transaction: so each turn starts at most one. */
export async function fireStartTimer(
  context: EngineContext,
  tx: Transaction,
  { id, lease, elementId }: LeasedJob,
  actor: string | null,
): Promise<void> {
  const [armed, [timer]] = await Promise.all([
    tx.query(holdArmed, [id]),
    tx.query(takeStartTimer, [id, lease]),
  ]);
  if (!timer || armed.length === 0) return;
  await setNextStart(context, tx, elementId, timer);
  const definition = await context.definitions.get(tx, timer.definition_id);
  const start = { instanceId: orderedUuid(), startedBy: null, startAt: elementId, causeKey: id };
  const command = beginInstance(context, tx, definition, start);
  command.audit({ type: 'started', definition: definition.id, timer: elementId });
  await command.finish(actor);
}

/** A turn that became a dead letter hands its cycle on, so that the cycle neither stops nor doubles on a retry. */
export async function carryCycleOn(
  context: EngineContext,
  tx: Transaction,
  { id, elementId }: LeasedJob,
  command: Command | undefined,
): Promise<void> {
  if (!command) {
    const [timer] = await tx.query(takeTurn, [id]);
    if (timer) await setNextStart(context, tx, elementId, timer);
    return;
  }
  const [holder] = command.run.with(`job ${id}`);
  const failed = holder?.token.jobs?.find((job) => job.id === id);
  const turn = failed && !holder?.nodeById(elementId).interrupts && nextTurn(failed, context.now());
  if (!holder || !turn) return;
  holder.token.jobs = holder.token.jobs?.map((job) => (job.id === id ? { ...job, cycle: undefined } : job));
  holder.addJob({ kind: 'timer', elementId, ...turn });
  command.audit({ type: 'timer-failed', element: elementId });
  await command.finish(null);
}

async function setNextStart(
  context: EngineContext,
  tx: Transaction,
  elementId: string,
  { definition_id: definitionId, turn }: { definition_id: string; turn: Turn | null },
): Promise<void> {
  const node = (await context.definitions.get(tx, definitionId)).model.nodes.get(elementId);
  const next = turn && nextTurn(turn, context.now());
  if (node && next) addStartTimer(context, tx, definitionId, node, next);
}
