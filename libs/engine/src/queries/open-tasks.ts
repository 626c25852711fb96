import type { Caller } from '@countersign/auth';
import type { Bind } from '@countersign/database';
import { z } from 'zod';
import { principal, principalsOf, sightOf, visibleTo } from '../access.js';
import { OF_INSTANCE, OF_TASK, byVariables } from './by-variables.js';
import {
  OF_DEFINITION,
  byExecutionId,
  byFlag,
  byId,
  byInteger,
  byKey,
  byText,
  byTime,
  text,
  textList,
  type Filter,
} from './filters.js';
import { Listing, type Plan, type Query } from './listing.js';

/** An inbox is counted less far than other lists, since it is opened all day. */
const COUNT_AHEAD = 1_000;

/** Left joins on unique keys cost nothing when no filter mentions them. */
const JOINED = 'LEFT JOIN tasks t ON t.id = q.task_id LEFT JOIN instances i ON i.id = t.instance_id';

const INBOX_ORDER: Partial<Record<string, string>> = {
  id: 'q.task_id',
  createTime: 'q.task_id',
  dueDate: 'q.due_at',
  priority: 'q.priority',
};

/** These name inboxes, and `plan` applies them. */
const inbox = (schema: z.ZodType): Filter => ({ schema, where: () => 'true' });

/**
 * A query that names people or groups reads the head of each one's inbox, in index order, and merges them. It costs
 * the same however many tasks are open.
 */
class OpenTasks extends Listing {
  protected override plan(caller: Caller, query: Query): Plan {
    const [names, ...more] = inboxesNamed(caller, query);
    if (!names) return super.plan(caller, query);
    const listedIn = (bind: Bind, any: string[]) =>
      `EXISTS (SELECT FROM inbox WHERE principal = ANY(${bind(any)}) AND task_id = t.id)`;
    const column = INBOX_ORDER[query.sort];
    if (!column || this.isNarrow(query)) {
      const conditions = (bind: Bind) =>
        [names, ...more].map((any) => (this.isNarrow(query) ? wouldBeIn : listedIn)(bind, any));
      return super.plan(caller, query, conditions);
    }

    // Whoever sees reviews sees everything that is in their own inboxes.
    const own = new Set([...principalsOf(caller), principal.assignee(caller.subject)]);
    const allVisible = sightOf(caller).reviews && names.every((name) => own.has(name));
    const matches = (bind: Bind) =>
      [
        allVisible ? 'true' : visibleTo(caller, bind),
        // The inbox has these columns too, and can read a range of them by index.
        ...this.conditions(query, bind).map((test) => test.replace(/\bt\.(due_at|priority)\b/, 'q.$1')),
        ...more.map((any) => listedIn(bind, any)),
      ].join(' AND ');
    const { start, size, order } = query;
    const limit = start + size + COUNT_AHEAD;
    const first = (bind: Bind) => `ORDER BY 1 ${order}, 2 ${order} LIMIT ${bind(start + size)}`;
    return {
      where: (bind) => `t.id = ANY (ARRAY(SELECT task_id FROM (
        SELECT DISTINCT head.* FROM unnest(${bind(names)}::text[]) wanted (name), LATERAL (
          SELECT ${column} AS rank, q.task_id FROM inbox q ${JOINED}
          WHERE q.principal = wanted.name AND ${matches(bind)} ${first(bind)}) head ${first(bind)}) merged))`,
      countLimit: limit,
      count: (bind) => `
        SELECT count(*)::int AS seen, count(DISTINCT task_id)::int AS total FROM (
          SELECT q.task_id FROM inbox q ${JOINED}
          WHERE q.principal = ANY(${bind(names)}) AND ${matches(bind)} LIMIT ${bind(limit + 1)}) counted`,
    };
  }
}

/** Whether a task is in any of these inboxes, told from its own row. */
function wouldBeIn(bind: Bind, names: string[]): string {
  const those = (kind: (name: string) => string) =>
    bind(names.filter((name) => name.startsWith(kind(''))).map((name) => name.slice(kind('').length)));
  return `CASE WHEN t.assignee IS NOT NULL THEN t.assignee = ANY(${those(principal.assignee)})
    ELSE t.candidate_users && ${those(principal.user)} OR t.candidate_groups && ${those(principal.group)} END`;
}

/** A task must be in one inbox of each list. Only the caller's own groups are known. */
function inboxesNamed(caller: Caller, query: Query): string[][] {
  const { assignee, candidateUser, candidateOrAssigned, candidateGroup, candidateGroups, candidateGroupIn } =
    query as Partial<Record<string, string> & { candidateGroups: string[]; candidateGroupIn: string[] }>;
  const offeredTo = (user: string) =>
    user === caller.subject ? principalsOf(caller) : [principal.user(user)];
  return [
    assignee && [principal.assignee(assignee)],
    candidateUser && offeredTo(candidateUser),
    candidateOrAssigned && [principal.assignee(candidateOrAssigned), ...offeredTo(candidateOrAssigned)],
    candidateGroup && [principal.group(candidateGroup)],
    candidateGroups?.map(principal.group),
    candidateGroupIn?.map(principal.group),
  ].filter((names) => Array.isArray(names));
}

export const TASK_FIELDS = `
  t.id, t.name, t.description, t.assignee, t.owner, t.priority, t.category, t.form_key AS "formKey",
  t.due_at AS "dueDate", t.follow_up_at AS "followUpDate", t.claimed_at AS "claimTime", t.element_id AS "taskDefinitionKey",
  t.instance_id || ':' || t.token_id AS "executionId", t.instance_id AS "processInstanceId",
  t.root_id AS "rootProcessInstanceId",
  i.definition_id AS "processDefinitionId", split_part(i.definition_id, ':', 1) AS "processDefinitionKey",
  i.business_key AS "processInstanceBusinessKey", i.review IS NOT NULL AS review, null AS "parentTaskId", '' AS "tenantId"`;

export const openTasks: Listing = new OpenTasks({
  what: 'task',
  idFilter: 'taskId',
  select: `${TASK_FIELDS}, t.created_at AS "createTime", t.delegation AS "delegationState", i.suspended,
    coalesce(t.candidate_users, '{}') AS "candidateUsers", coalesce(t.candidate_groups, '{}') AS "candidateGroups",
    coalesce(t.excluded_users, '{}') AS "excludedUsers"`,
  from: 'tasks t LEFT JOIN instances i ON i.id = t.instance_id',
  where: 't.ended_at IS NULL',
  narrowWhere: 'num_nulls(t.ended_at) = 1',
  variables: 'global',
  locals: OF_TASK,
  sorts: { id: 't.id', createTime: 't.id', dueDate: 't.due_at', priority: 't.priority', name: 't.name' },
  filters: {
    ...OF_DEFINITION,
    taskId: byId('t.id'),
    processInstanceId: byId('t.instance_id'),
    processInstanceIdWithChildren: {
      ...byId(''),
      where: (id: string, bind) => `t.instance_id = ANY (ARRAY(
        WITH RECURSIVE family (id) AS (
          SELECT ${bind(id)}::uuid UNION ALL SELECT called.id FROM family JOIN instances called ON parent_id = family.id)
        SELECT id FROM family))`,
    },
    processInstanceBusinessKey: byKey('i.business_key = ?'),
    assignee: inbox(text),
    candidateUser: inbox(text),
    candidateOrAssigned: inbox(text),
    candidateGroup: inbox(text),
    candidateGroups: inbox(textList),
    candidateGroupIn: inbox(textList),
    executionId: byExecutionId('t.instance_id', "t.instance_id || ':' || t.token_id"),
    involvedUser: byText('? = ANY (t.candidate_users || ARRAY[t.assignee, t.owner])'),
    assigneeLike: byText("t.assignee LIKE ? ESCAPE ''"),
    taskDefinitionKeyLike: byText("t.element_id LIKE ? ESCAPE ''"),
    taskVariables: byVariables(OF_TASK),
    processInstanceVariables: byVariables(OF_INSTANCE),
    owner: byText('t.owner = ?'),
    unassigned: byFlag('t.assignee IS NULL'),
    active: byFlag('NOT i.suspended', 'i.suspended'),
    delegationState: { ...byText('t.delegation = ?'), schema: z.enum(['pending', 'resolved']) },
    name: byText('t.name = ?'),
    nameLike: byText("t.name LIKE ? ESCAPE ''"),
    taskDefinitionKey: byText('t.element_id = ?'),
    priority: byInteger('t.priority = ?'),
    minimumPriority: byInteger('t.priority >= ?'),
    maximumPriority: byInteger('t.priority <= ?'),
    dueBefore: byTime('t.due_at < ?'),
    dueAfter: byTime('t.due_at > ?'),
    followUpBefore: byTime('t.follow_up_at < ?'),
    followUpAfter: byTime('t.follow_up_at > ?'),
    category: byText('t.category = ?'),
    withoutDueDate: byFlag('t.due_at IS NULL'),
    createdBefore: byTime('t.created_at < ?'),
    createdAfter: byTime('t.created_at > ?'),
  },
});
