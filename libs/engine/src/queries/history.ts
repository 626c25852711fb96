import type { Json } from '@countersign/bpmn';
import { OF_INSTANCE, byVariables } from './by-variables.js';
import { OF_DEFINITION, byExecutionId, byFlag, byId, byKey, byText, durationSince } from './filters.js';
import { Listing, type ListingSpec } from './listing.js';
import { TASK_FIELDS } from './open-tasks.js';
import { typeOf } from './variables.js';

export const historicTasks = new Listing({
  what: 'task instance',
  idFilter: 'taskId',
  select: `${TASK_FIELDS}, t.created_at AS "startTime", t.ended_at AS "endTime", t.delete_reason AS "deleteReason",
    ${durationSince('t.created_at', 't.ended_at')} AS "durationInMillis",
    ${durationSince('t.claimed_at', 't.ended_at')} AS "workTimeInMillis"`,
  from: 'tasks t LEFT JOIN instances i ON i.id = t.instance_id',
  variables: 'global',
  filters: {
    ...OF_DEFINITION,
    taskId: byId('t.id'),
    processInstanceId: byId('t.instance_id'),
    processBusinessKey: byKey('i.business_key = ?'),
    taskDefinitionKey: byText('t.element_id = ?'),
    processVariables: byVariables(OF_INSTANCE),
    taskName: byText('t.name = ?'),
    taskAssignee: byText('t.assignee = ?'),
    finished: byFlag('t.ended_at IS NOT NULL', 't.ended_at IS NULL'),
  },
  sorts: { taskInstanceId: 't.id', startTime: 't.id', start: 't.id', endTime: 't.ended_at', name: 't.name' },
});

const BY_TOKEN = byExecutionId('a.instance_id', "a.instance_id || ':' || a.token_id");

const ACTIVITIES: ListingSpec = {
  what: 'activity instance',
  select: `a.instance_id || ':' || a.token_id AS id, a.instance_id || ':' || a.token_id AS "executionId",
    a.element_id AS "activityId", a.name AS "activityName", a.type AS "activityType",
    a.instance_id AS "processInstanceId", i.definition_id AS "processDefinitionId", t.id AS "taskId", t.assignee,
    a.started_at AS "startTime", a.ended_at AS "endTime", a.delete_reason AS "deleteReason",
    ${durationSince('a.started_at', 'a.ended_at')} AS "durationInMillis", '' AS "tenantId"`,
  from: `activities a LEFT JOIN instances i ON i.id = a.instance_id
    LEFT JOIN tasks t ON t.instance_id = a.instance_id AND t.token_id = a.token_id`,
  filters: {
    ...OF_DEFINITION,
    processInstanceId: byId('a.instance_id'),
    activityId: byText('a.element_id = ?'),
    activityInstanceId: BY_TOKEN,
    executionId: BY_TOKEN,
    activityName: byText('a.name = ?'),
    taskAssignee: byText('t.assignee = ?'),
    activityType: byText('a.type = ?'),
    finished: byFlag('a.ended_at IS NOT NULL', 'a.ended_at IS NULL'),
  },
  // Tokens are numbered as they are made, which orders the activities that began in the same instant.
  sorts: {
    startTime: ['a.started_at', 'a.instance_id', 'a.token_id'],
    endTime: 'a.ended_at',
    activityId: 'a.element_id',
  },
};

export const historicActivities = new Listing(ACTIVITIES);

/** As in Flowable, these include the finished activities of an instance that still runs. */
export const runningActivities = new Listing({ ...ACTIVITIES, where: 'i.ended_at IS NULL' });

export const historicVariables = new Listing({
  what: 'variable instance',
  select: `i.id || ':' || v.key AS id, i.id AS "processInstanceId", null AS "taskId",
    v.key AS name, v.value, i.variable_types ->> v.key AS type`,
  from: 'instances i, json_each(i.variables) v',
  filters: { processInstanceId: byId('i.id'), variableName: byText('v.key = ?') },
  sorts: { processInstanceId: ['i.id', 'v.key'], variableName: 'v.key' },
  finish: ({ name, value, type, ...row }) => ({
    ...row,
    variable: { name, value, type: type ?? typeOf(value as Json), scope: 'global' },
  }),
});
