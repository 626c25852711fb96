import { byFlag, byId, byText } from './filters.js';
import { Listing } from './listing.js';

/** As in Flowable, a job that waits to be tried again is listed among the timers. */
const WAITING = 'j.lease IS NULL AND j.moved_at IS NULL AND (j.timer OR j.failure IS NOT NULL)';

const jobsThat = (where: string) =>
  new Listing({
    what: 'job',
    select: `j.id, j.instance_id AS "processInstanceId", coalesce(i.definition_id, j.definition_id) AS "processDefinitionId",
      j.instance_id || ':' || j.token_id AS "executionId", j.element_id AS "elementId", j.attempts_left AS retries,
      CASE WHEN j.instance_id IS NULL THEN 'timer-start-event' WHEN j.topic IS NOT NULL THEN 'external-worker-complete'
        WHEN j.timer THEN 'trigger-timer' ELSE 'async-continuation' END AS "handlerType",
      j.failure AS "exceptionMessage", j.created_at AS "createTime", '' AS "tenantId",
      CASE WHEN j.lease IS NULL THEN j.run_at END AS "dueDate",
      CASE WHEN j.lease IS NOT NULL THEN j.run_at END AS "lockExpirationTime"`,
    from: 'jobs j LEFT JOIN instances i ON i.id = j.instance_id',
    where,
    filters: {
      processDefinitionId: byText('coalesce(i.definition_id, j.definition_id) = ?'),
      processDefinitionKey: byText("split_part(coalesce(i.definition_id, j.definition_id), ':', 1) = ?"),
      id: byId('j.id'),
      processInstanceId: byId('j.instance_id'),
      elementId: byText('j.element_id = ?'),
      timersOnly: byFlag('j.timer'),
      messagesOnly: byFlag('NOT j.timer'),
      withException: byFlag('j.failure IS NOT NULL'),
    },
    sorts: { id: 'j.id', createTime: 'j.id', dueDate: 'j.run_at', retries: 'j.attempts_left' },
  });

const LIVE = 'j.attempts_left > 0 AND NOT j.suspended AND j.topic IS NULL';

export const suspendedJobs = jobsThat('j.attempts_left > 0 AND j.suspended');
export const asyncJobs = jobsThat(`${LIVE} AND NOT (${WAITING})`);
export const timerJobs = jobsThat(`${LIVE} AND ${WAITING}`);
export const deadLetterJobs = jobsThat('j.attempts_left = 0');
