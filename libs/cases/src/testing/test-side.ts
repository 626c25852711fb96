import type { Caller } from '@countersign/auth';
import type { JsonObject } from '@countersign/bpmn';
import { seam } from '@countersign/contracts';
import type { SeamBody } from '@countersign/seam';
import { createTestDatabase } from '@countersign/testing';
import type { Case } from '../cases.js';
import { TaskSide } from '../task-side.js';

export const person = (subject: string, ...roles: string[]): Caller => ({ subject, roles });
export const officer1 = person('officer-1', 'compliance');
export const officer2 = person('officer-2', 'compliance');
export const supervisor = person('supervisor', 'compliance', 'compliance-supervisors');
export const modeller = person('modeller', 'modellers');
export const operator = person('operator', 'operators');
export const auditor = person('auditor', 'auditors');

export const FACTS =
  '{ "cause": "sanctions-hit", "payment": { "amount": { "value": "12.50", "currency": "EUR" } } }';

export const listOf = (variables: JsonObject) =>
  Object.entries(variables).map(([name, value]) => ({ name, value }));

export function requestOf(overrides?: Partial<seam.ProcessRequested>): SeamBody {
  const value = {
    model: 'sanctions-review',
    factsJson: FACTS,
    initiator: 'client',
    requiredPeople: 2,
    outcomes: ['approve', 'reject', 'block'],
    dueAt: new Date(Date.now() + 3_600_000),
    arbiterGroup: 'compliance-supervisors',
    ...overrides,
  };
  return { $case: 'processRequested', value };
}

/** Two nodes that started together on one database. The test plays the saga's part, and messages alternate between them. */
export async function openTestSide() {
  const database = await createTestDatabase();
  const [side, other] = await Promise.all([TaskSide.open(database), TaskSide.open(database)]);
  let turn = 0;

  function send(correlationId: string, step: string, body: SeamBody): Promise<void> {
    const { db, handler } = turn++ % 2 ? other : side;
    return db.transaction((tx) => handler.apply(tx, { correlationId, step, body }));
  }
  const casesOf = async (businessKey: string, caller = auditor): Promise<Case[]> =>
    (await side.cases.list(caller, { businessKey })).data;

  return {
    side,
    other,
    engine: side.engine,
    casesOf,

    request: (correlationId: string, overrides?: Partial<seam.ProcessRequested>, step = 'hit:1') =>
      send(correlationId, step, requestOf(overrides)),
    withdraw: (correlationId: string, reason = 'The payer cancelled it.') =>
      send(correlationId, 'hit:1', { $case: 'processWithdrawn', value: { reason } }),
    endSaga: (correlationId: string, status: string, countedSteps: string[] = [], reason = '') =>
      send(correlationId, '', { $case: 'sagaEnded', value: { status, reason, countedSteps } }),

    /** Completes the oldest open task under a business key. */
    async vote(
      businessKey: string,
      caller: Caller,
      decision: string,
      variables: JsonObject = {},
    ): Promise<void> {
      const { data } = await side.engine.list(auditor, 'openTasks', {
        processInstanceBusinessKey: businessKey,
      });
      const given = listOf({ decision, reason: `${caller.subject} checked`, ...variables });
      await side.engine.tasks.act(caller, data[0]?.id ?? '', { action: 'complete' }, given);
    },

    async sent(prefix: string): Promise<seam.Envelope[]> {
      const rows = await side.db.query<{ envelope: Buffer }>(
        'SELECT envelope FROM seam_outbox WHERE starts_with(correlation_id, $1) ORDER BY id',
        [prefix],
      );
      return rows.map(({ envelope }) => seam.Envelope.decode(envelope));
    },

    async close(): Promise<void> {
      await Promise.all([side.close(), other.close()]);
      await database.drop();
    },
  };
}
