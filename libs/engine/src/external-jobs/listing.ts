import { hasRole, type Caller } from '@countersign/auth';
import { OF_DEFINITION, byFlag, byId, byText } from '../queries/filters.js';
import { Listing, type Plan, type Query } from '../queries/listing.js';

/** The role of programs that fetch external jobs. It gives them the variables of those jobs, and nothing else. */
export const WORKERS = 'external-workers';

export const EXTERNAL_JOB_FIELDS = `
  j.id, j.topic, j.instance_id AS "processInstanceId", i.definition_id AS "processDefinitionId",
  j.instance_id || ':' || j.token_id AS "executionId", j.element_id AS "elementId", j.attempts_left AS retries,
  j.failure AS "exceptionMessage", j.created_at AS "createTime", '' AS "tenantId",
  CASE WHEN j.lease IS NOT NULL THEN j.worker::json ->> 1 END AS "lockOwner",
  CASE WHEN j.lease IS NOT NULL THEN j.run_at END AS "lockExpirationTime",
  CASE WHEN j.lease IS NULL AND j.failure IS NOT NULL THEN j.run_at END AS "dueDate"`;

class ExternalJobListing extends Listing {
  protected override plan(caller: Caller, query: Query): Plan {
    return super.plan(hasRole(caller, WORKERS) ? { ...caller, roles: ['auditors'] } : caller, query);
  }
}

export const externalJobs: Listing = new ExternalJobListing({
  what: 'external worker job',
  select: EXTERNAL_JOB_FIELDS,
  from: 'jobs j JOIN instances i ON i.id = j.instance_id',
  where: 'j.topic IS NOT NULL AND j.attempts_left > 0 AND NOT j.suspended',
  filters: {
    ...OF_DEFINITION,
    id: byId('j.id'),
    topic: byText('j.topic = ?'),
    processInstanceId: byId('j.instance_id'),
    elementId: byText('j.element_id = ?'),
    withException: byFlag('j.failure IS NOT NULL'),
    locked: byFlag('j.lease IS NOT NULL'),
    unlocked: byFlag('j.lease IS NULL'),
  },
  sorts: { id: 'j.id', createTime: 'j.id', dueDate: 'j.run_at', retries: 'j.attempts_left' },
});
