import { OF_DEFINITION, byFlag, byId, byText } from './filters.js';
import { Listing } from './listing.js';

/** As in Flowable, a job that waits to be tried again is listed among the timers. */
const WAITING = 'j.lease IS NULL AND (j.timer OR j.failure IS NOT NULL)';

const jobsThat = (where: string) =>
  new Listing({
    what: 'job',
    select: `j.id, j.instance_id AS "processInstanceId", i.definition_id AS "processDefinitionId",
      j.instance_id || ':' || j.token_id AS "executionId", j.element_id AS "elementId", j.attempts_left AS retries,
      CASE WHEN j.timer THEN 'trigger-timer' ELSE 'async-continuation' END AS "handlerType",
      j.failure AS "exceptionMessage", j.created_at AS "createTime", '' AS "tenantId",
      CASE WHEN j.lease IS NULL THEN j.run_at END AS "dueDate",
      CASE WHEN j.lease IS NOT NULL THEN j.run_at END AS "lockExpirationTime"`,
    from: 'jobs j LEFT JOIN instances i ON i.id = j.instance_id',
    where,
    filters: {
      ...OF_DEFINITION,
      id: byId('j.id'),
      processInstanceId: byId('j.instance_id'),
      elementId: byText('j.element_id = ?'),
      withException: byFlag('j.failure IS NOT NULL'),
    },
    sorts: { id: 'j.id', createTime: 'j.id', dueDate: 'j.run_at', retries: 'j.attempts_left' },
  });

export const asyncJobs = jobsThat(`j.attempts_left > 0 AND NOT (${WAITING})`);
export const timerJobs = jobsThat(`j.attempts_left > 0 AND ${WAITING}`);
export const deadLetterJobs = jobsThat('j.attempts_left = 0');
