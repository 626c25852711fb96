import type { Caller } from '@countersign/auth';
import type { JsonObject } from '@countersign/bpmn';
import type { Database, Queryable } from '@countersign/database';
import {
  Listing,
  byId,
  byKey,
  byText,
  type Engine,
  type Filter,
  type Page,
  type Row,
  type TaskDetail,
  type Vote,
} from '@countersign/engine';
import { z } from 'zod';
import { effectOf, type Effect } from './effect.js';

export interface Case {
  id: string;
  processInstanceId: string;
  processDefinitionId: string;
  businessKey: string;
  step: string;
  model: string;
  state: 'open' | 'decided' | 'withdrawn';
  initiator: string;
  requiredPeople: number;
  outcomes: string[];
  arbiterGroup: string | null;
  createdAt: Date;
  dueAt: Date | null;
  endedAt: Date | null;
  facts: JsonObject;
  votes: Omit<Vote, 'groups'>[];
  outcome: string | null;
  withdrawal: { reason: string; at: Date } | null;
  saga: { status: string; reason: string | null; endedAt: Date } | null;
  effect: Effect | null;
  /** Left out of a list that is not about one payment. */
  tasks?: (Row & Omit<TaskDetail, 'variables'>)[];
}

interface CaseRow extends Omit<Case, 'votes' | 'withdrawal' | 'saga' | 'effect'> {
  votes: Vote[];
  withdrawal_reason: string | null;
  withdrawn_at: Date | null;
  status: string | null;
  reason: string | null;
  ended_at: Date | null;
  counted: boolean | null;
}

/** The decisions on other payments that share a party with this case. */
const decidedOnPartyOf: Filter = {
  ...byId(''),
  where: (id: string, bind) => `c.instance_id = ANY (ARRAY(
    SELECT other.instance_id FROM cases own, LATERAL (
      SELECT * FROM cases WHERE outcome <> 'none' AND parties && own.parties OFFSET 0) other
    WHERE own.instance_id = ${bind(id)} AND other.correlation_id <> own.correlation_id))`,
};

export const caseListing = new Listing({
  what: 'case',
  idFilter: 'processInstanceId',
  select: `i.id, i.id AS "processInstanceId", i.definition_id AS "processDefinitionId", c.correlation_id AS "businessKey",
    c.step, c.model, c.state, i.review -> 'initiator' AS initiator, c.required_people::float8 AS "requiredPeople",
    i.review -> 'outcomes' AS outcomes, c.arbiter_group AS "arbiterGroup", i.started_at AS "createdAt",
    c.due_at AS "dueAt", i.ended_at AS "endedAt", c.facts_json::json AS facts, i.review -> 'votes' AS votes, c.outcome,
    c.withdrawal_reason, c.withdrawn_at, e.status, e.reason, e.ended_at, c.step = ANY(e.counted_steps) AS counted`,
  from: 'cases c JOIN instances i ON i.id = c.instance_id LEFT JOIN saga_endings e USING (correlation_id)',
  filters: {
    processInstanceId: byId('c.instance_id'),
    businessKey: byKey('c.correlation_id = ?'),
    decidedOnPartyOf,
    model: byText('c.model = ?'),
    state: { ...byText('c.state = ?'), schema: z.enum(['open', 'decided', 'withdrawn']) },
  },
  sorts: { createTime: 'c.instance_id' },
});

/** Reviews as people see them: the facts, the votes, what is left to do, and what came of it. */
export class Cases {
  constructor(
    private readonly db: Database,
    private readonly engine: Engine,
  ) {}

  get(caller: Caller, processInstanceId: string): Promise<Case> {
    return this.db.snapshot(async (tx) =>
      this.withTasks(tx, caller, caseOf(await caseListing.one(tx, caller, processInstanceId))),
    );
  }

  /** Without its tasks. Null if the instance is no review. */
  async find(tx: Queryable, caller: Caller, processInstanceId: string): Promise<Case | null> {
    const [row] = (await caseListing.page(tx, caller, { processInstanceId })).data;
    return row ? caseOf(row) : null;
  }

  list(caller: Caller, query: Record<string, unknown>): Promise<Page<Case>> {
    return this.db.snapshot(async (tx) => {
      const page = await caseListing.page(tx, caller, query);
      const cases = page.data.map(caseOf);
      if (!query.businessKey) return { ...page, data: cases };
      return { ...page, data: await Promise.all(cases.map((found) => this.withTasks(tx, caller, found))) };
    });
  }

  private async withTasks(tx: Queryable, caller: Caller, found: Case): Promise<Case> {
    if (found.state !== 'open') return { ...found, tasks: [] };
    const [{ data }, details] = await Promise.all([
      this.engine.list(caller, 'openTasks', { processInstanceIdWithChildren: found.id, size: 1_000 }, tx),
      this.engine.tasks.details(caller, 'instance', found.id, tx),
    ]);
    const byId = new Map(details.map(({ variables, ...detail }) => [detail.id, detail]));
    const tasks = data.flatMap((task) => {
      const detail = byId.get(task.id);
      return detail ? { ...task, ...detail } : [];
    });
    return { ...found, tasks };
  }
}

function caseOf(row: Row): Case {
  const { withdrawal_reason, withdrawn_at, status, reason, ended_at, counted, ...rest } =
    row as unknown as CaseRow;
  const withdrawal = withdrawn_at && { reason: withdrawal_reason ?? 'The saga has ended.', at: withdrawn_at };
  const saga = ended_at && { status: status ?? '', reason, endedAt: ended_at };
  const { outcome } = rest;
  return {
    ...rest,
    votes: rest.votes.map(({ groups, ...vote }) => vote),
    withdrawal,
    saga,
    effect: outcome === null ? null : effectOf({ outcome, withdrawal, saga, counted }),
  };
}
