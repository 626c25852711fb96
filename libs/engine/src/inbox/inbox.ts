import type { Caller } from '@countersign/auth';
import { sql, type Transaction } from '@countersign/database';
import { parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { principal, requireWriter } from '../access.js';
import type { EngineContext } from '../context.js';
import { integer, text } from '../queries/filters.js';
import type { Tasks } from '../tasks/tasks.js';
import { findLanes } from './lanes.js';
import { ORDERS, count, readIds, readPage, walkIndexes, type Count, type Order } from './read.js';
import { search } from './search.js';
import { VIEWS, notBarred, ownPrincipals, select, type View } from './views.js';

export interface InboxRow {
  id: string;
  name: string | null;
  taskDefinitionKey: string;
  processInstanceId: string;
  businessKey: string | null;
  review: boolean;
  suspended: boolean;
  cause: string;
  counterparty: string | null;
  amount: string | null;
  currency: string | null;
  priority: number;
  createTime: Date;
  dueDate: Date | null;
  assignee: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  excludedUsers: string[];
  question: 'open' | 'answered' | null;
}

export interface InboxPage extends Count {
  data: InboxRow[];
  /** Those that the view has, for a filter to offer. */
  causes: string[];
  counts: Record<(typeof COUNTED)[number], Count>;
}

const COUNTED = ['to-do', 'mine', 'groups', 'overdue'] as const;
const TRIED_AT_ONCE = 25;
const MAX_TRIED = 1_000;

export const nextTaskRequest = z.strictObject({ cause: text.optional() });
export const inboxQuery = nextTaskRequest.extend({
  view: z.enum(VIEWS).default('to-do'),
  assignee: text.optional(),
  group: text.optional(),
  search: z.string().trim().max(200).default(''),
  sort: z.enum(Object.keys(ORDERS) as Order[]).default('deadline'),
  start: integer.pipe(z.number().min(0).max(10_000)).default(0),
  size: integer.pipe(z.number().min(1).max(100)).default(25),
});

const rowsOf = sql<InboxRow>(`
  SELECT t.id, t.name, t.element_id AS "taskDefinitionKey", t.root_id AS "processInstanceId", i.business_key AS "businessKey",
    i.review IS NOT NULL AS review, i.suspended, q.lane::json ->> 2 AS cause, q.counterparty, q.amount::text, q.currency,
    t.priority, t.created_at AS "createTime", t.due_at AS "dueDate", t.assignee,
    coalesce(t.candidate_users, '{}') AS "candidateUsers", coalesce(t.candidate_groups, '{}') AS "candidateGroups",
    coalesce(t.excluded_users, '{}') AS "excludedUsers",
    (SELECT max(state) FROM questions WHERE root_id = t.root_id AND state <> 'withdrawn') AS question
  FROM unnest($1::uuid[]) WITH ORDINALITY page (id, place),
    LATERAL (SELECT * FROM tasks WHERE id = page.id LIMIT 1) t,
    LATERAL (SELECT * FROM instances WHERE id = t.instance_id LIMIT 1) i,
    LATERAL (SELECT * FROM inbox WHERE task_id = t.id AND principal = coalesce(
      'a:' || t.assignee, 'u:' || t.candidate_users[1], 'g:' || t.candidate_groups[1], 'n:') LIMIT 1) q
  ORDER BY place`);

/** The open tasks as a person works through them. A page costs the same however many are open. */
export class Inbox {
  constructor(
    private readonly context: EngineContext,
    private readonly tasks: Tasks,
  ) {}

  page(caller: Caller, input: unknown): Promise<InboxPage> {
    const { view, cause, assignee, group, search: words, ...window } = parseOrRefuse(inboxQuery, input);
    const holder = assignee ? principal.assignee(assignee) : group && principal.group(group);
    const now = new Date(this.context.now());
    return this.context.db.transaction(async (tx) => {
      walkIndexes(tx);
      const own = ownPrincipals(caller);
      const lanes = await findLanes(tx, view !== 'all' ? own : holder ? [...own, holder] : undefined);
      const whole = select(view, caller, lanes, now);
      const held = whole.lanes.filter((lane) => !holder || lane.principal === holder);
      const selection = { ...whole, lanes: held.filter((lane) => !cause || lane.cause === cause) };
      const countOf = async (name: View) => [name, await count(tx, select(name, caller, lanes, now))];
      const [{ ids, ...total }, counts] = await Promise.all([
        words ? search(tx, selection, words, window) : readPage(tx, selection, window),
        Promise.all(COUNTED.map(countOf)),
      ]);
      return {
        data: await tx.query(rowsOf, [ids]),
        ...total,
        causes: [...new Set(held.map((lane) => lane.cause))].sort(),
        counts: Object.fromEntries(counts) as InboxPage['counts'],
      };
    });
  }

  /**
   * Claims the free task with the earliest deadline that the caller may do, and passes over cases that wait for an
   * answer. Those who ask at once each get another.
   */
  async takeNext(caller: Caller, input: unknown): Promise<InboxRow | undefined> {
    const { cause } = parseOrRefuse(nextTaskRequest, input);
    requireWriter(caller);
    const { db } = this.context;
    const tried: string[] = [];
    while (tried.length < MAX_TRIED) {
      const candidates = await db.transaction((tx) => this.candidates(tx, caller, cause, tried));
      if (candidates.length === 0) break;
      for (const id of candidates) {
        if (await this.tasks.claimIfFree(caller, id)) return (await db.query(rowsOf, [[id]]))[0];
      }
      tried.push(...candidates);
    }
    return undefined;
  }

  private async candidates(tx: Transaction, caller: Caller, cause: string | undefined, tried: string[]) {
    walkIndexes(tx);
    const lanes = await findLanes(tx, ownPrincipals(caller));
    const offered = select('groups', caller, lanes, new Date(this.context.now()));
    offered.tests.push(
      notBarred(caller),
      (bind) => `q.task_id <> ALL (${bind(tried)})`,
      () =>
        `NOT EXISTS (SELECT FROM tasks t JOIN questions USING (root_id) WHERE t.id = q.task_id AND state = 'open' OFFSET 0)`,
    );
    offered.lanes = offered.lanes.filter((lane) => !cause || lane.cause === cause);
    return readIds(tx, offered, { sort: 'deadline', start: 0, size: TRIED_AT_ONCE });
  }
}
