import type { FlowNode, Scope, Turn } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { v7 as orderedUuid } from 'uuid';
import type { EngineContext } from '../context.js';
import { addJobs, jobRow } from '../storage/write-jobs.js';
import { insertSubscriptions } from '../storage/write-subscriptions.js';

export const messageStart = sql<{ definition_id: string; element_id: string }>(
  "SELECT definition_id, element_id FROM subscriptions WHERE kind = 'message' AND name = $1 AND root_id IS NULL",
);

/** Makes the latest live version of each key, and no other, wait for its start events. */
export async function syncStarts(context: EngineContext, tx: Transaction, keys: string[]): Promise<void> {
  const { definitions } = context;
  const toArm = [];
  for (const key of keys) {
    const [latest, [armed]] = await Promise.all([
      definitions.findLive(tx, 'key', key),
      tx.query<{ definition_id: string }>('SELECT definition_id FROM armed_definitions WHERE key = $1', [
        key,
      ]),
    ]);
    const live = latest?.suspended ? undefined : latest;
    if (live?.id === armed?.definition_id) continue;
    tx.send('DELETE FROM armed_definitions WHERE key = $1', [key]);
    for (const table of armed ? ['subscriptions', 'jobs'] : []) {
      tx.send(`DELETE FROM ${table} WHERE instance_id IS NULL AND definition_id = $1`, [
        armed?.definition_id ?? '',
      ]);
    }
    if (!live) continue;
    tx.send('INSERT INTO armed_definitions VALUES ($1, $2)', [key, live.id]);
    if (!live.review) toArm.push(await definitions.get(tx, live.id));
  }
  for (const definition of toArm) {
    for (const node of definition.model.root.children) {
      if (node.type === 'startEvent' && node.event) await arm(context, tx, definition.id, node);
    }
  }
}

export function addStartTimer(
  context: EngineContext,
  tx: Transaction,
  definitionId: string,
  node: FlowNode,
  turn: Turn,
): void {
  const job = {
    id: orderedUuid(),
    kind: 'timer',
    elementId: node.id,
    retry: node.retry?.(outsideInstances(context)),
    ...turn,
  } as const;
  addJobs(context, tx, [{ ...jobRow(job, node, context.now()), definition_id: definitionId, turn }]);
}

function outsideInstances({ now }: EngineContext): Scope {
  return { now: now(), execution: {}, variable: () => undefined };
}

async function arm(
  context: EngineContext,
  tx: Transaction,
  definitionId: string,
  node: FlowNode,
): Promise<void> {
  const { kind, name = '', schedule } = node.event ?? {};
  const refuse = (why: string) =>
    Refusal.ofField('invalid', 'file', `line ${node.line}, "${node.id}": ${why}`);
  if (schedule) {
    let turn;
    try {
      turn = schedule(outsideInstances(context));
      node.retry?.(outsideInstances(context));
    } catch (error) {
      throw refuse((error as Error).message);
    }
    if (turn) addStartTimer(context, tx, definitionId, node, turn);
    return;
  }
  const [rival] = kind === 'message' ? await tx.query(messageStart, [name]) : [];
  if (rival) throw refuse(`The message "${name}" already starts ${rival.definition_id}.`);
  const row = { id: orderedUuid(), kind, name, element_id: node.id, definition_id: definitionId };
  tx.send(insertSubscriptions, [JSON.stringify([{ ...row, created_at: new Date(context.now()) }])]);
}
