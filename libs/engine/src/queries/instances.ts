import { principal } from '../access.js';
import { OF_INSTANCE, byVariables } from './by-variables.js';
import {
  OF_DEFINITION,
  byFlag,
  byId,
  byKey,
  byText,
  byTime,
  durationSince,
  text,
  type Filter,
} from './filters.js';
import { Listing } from './listing.js';

const FIELDS = `
  i.id, i.name, i.business_key AS "businessKey", i.definition_id AS "processDefinitionId",
  d.name AS "processDefinitionName", d.description AS "processDefinitionDescription",
  i.started_by AS "startUserId", i.started_at AS "startTime", i.parent_id AS "superProcessInstanceId", '' AS "tenantId"`;

const SHARED = {
  what: 'process instance',
  from: 'instances i LEFT JOIN definitions d ON d.id = i.definition_id',
  variables: 'local',
} as const;

/** Somebody who is handed a review is not among its `involved`, which would let them see it. */
const involvedUser: Filter = {
  schema: text,
  where: (user: string, bind) => `${bind(principal.user(user))} = ANY (i.involved)
    OR EXISTS (SELECT FROM tasks WHERE instance_id = i.id AND ${bind(user)} IN (assignee, owner))`,
};

const FILTERS = {
  ...OF_DEFINITION,
  processInstanceId: byId('i.id'),
  businessKey: byKey('i.business_key = ?'),
  processBusinessKey: byKey('i.business_key = ?'),
  superProcessInstanceId: byId('i.parent_id'),
  rootScopeId: byId('i.root_id'),
  excludeSubprocesses: byFlag('i.parent_id IS NULL'),
  involvedUser,
  variables: byVariables(OF_INSTANCE),
  startedBy: byText('i.started_by = ?'),
  startedAfter: byTime('i.started_at >= ?'),
  startedBefore: byTime('i.started_at <= ?'),
};

export const runningInstances = new Listing({
  ...SHARED,
  select: `${FIELDS}, i.suspended, false AS ended, false AS completed, null AS "activityId"`,
  where: 'i.ended_at IS NULL',
  filters: { ...FILTERS, id: byId('i.id'), suspended: byFlag('i.suspended', 'NOT i.suspended') },
  sorts: {
    id: 'i.id',
    startTime: 'i.id',
    processDefinitionId: 'i.definition_id',
    processDefinitionKey: 'd.key',
  },
});

export const historicInstances = new Listing({
  ...SHARED,
  idFilter: 'processInstanceId',
  where: 'NOT i.purged',
  select: `${FIELDS}, i.ended_at AS "endTime", ${durationSince('i.started_at', 'i.ended_at')} AS "durationInMillis",
    i.start_element AS "startActivityId", i.end_element AS "endActivityId", i.delete_reason AS "deleteReason"`,
  filters: {
    ...FILTERS,
    finished: byFlag('i.ended_at IS NOT NULL', 'i.ended_at IS NULL'),
    finishedAfter: byTime('i.ended_at >= ?'),
    finishedBefore: byTime('i.ended_at <= ?'),
  },
  sorts: {
    processInstanceId: 'i.id',
    startTime: 'i.id',
    endTime: 'i.ended_at',
    businessKey: 'i.business_key',
    processDefinitionId: 'i.definition_id',
  },
});
