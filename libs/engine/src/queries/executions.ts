import { OF_INSTANCE, byVariables } from './by-variables.js';
import { OF_DEFINITION, byExecutionId, byFlag, byId, byKey, byText } from './filters.js';
import { Listing } from './listing.js';

const waitingFor = (kind: string) =>
  byText(
    `(e.instance_id, e.id) IN (SELECT instance_id, execution_id FROM subscriptions WHERE kind = '${kind}' AND name = ?)`,
  );

/** A running instance, each element that is active in it, and each event beside those that waits for a message or a signal. */
export const executions = new Listing({
  what: 'execution',
  select: `e.id, e.instance_id AS "processInstanceId", e.element_id AS "activityId", i.suspended, '' AS "tenantId",
    CASE WHEN e.element_id IS NOT NULL THEN e.instance_id END AS "parentId"`,
  from: `(
      SELECT id::text, id AS instance_id, null AS element_id FROM instances WHERE ended_at IS NULL
      UNION ALL SELECT instance_id || ':' || token_id, instance_id, element_id FROM activities WHERE ended_at IS NULL
      UNION ALL SELECT execution_id, instance_id, element_id FROM subscriptions WHERE execution_id LIKE '%:%:%'
    ) e JOIN instances i ON i.id = e.instance_id`,
  where: 'i.ended_at IS NULL',
  filters: {
    ...OF_DEFINITION,
    id: byExecutionId('e.instance_id', 'e.id'),
    processInstanceId: byId('e.instance_id'),
    processBusinessKey: byKey('i.business_key = ?'),
    processInstanceVariables: byVariables(OF_INSTANCE),
    activityId: byText('e.element_id = ?'),
    signalEventSubscriptionName: waitingFor('signal'),
    messageEventSubscriptionName: waitingFor('message'),
  },
  sorts: { processInstanceId: 'e.id', processDefinitionId: 'i.definition_id' },
});

export const subscriptions = new Listing({
  what: 'event subscription',
  select: `s.id, s.kind AS "eventType", s.name AS "eventName", s.element_id AS "activityId", s.execution_id AS "executionId",
    s.instance_id AS "processInstanceId", coalesce(s.definition_id, i.definition_id) AS "processDefinitionId",
    s.created_at AS created, '' AS "tenantId"`,
  from: 'subscriptions s LEFT JOIN instances i ON i.id = s.instance_id',
  filters: {
    id: byId('s.id'),
    eventType: byText('s.kind = ?'),
    eventName: byText('s.name = ?'),
    activityId: byText('s.element_id = ?'),
    executionId: byExecutionId('s.instance_id', 's.execution_id'),
    processInstanceId: byId('s.instance_id'),
    withoutProcessInstanceId: byFlag('s.instance_id IS NULL'),
    processDefinitionId: byText('coalesce(s.definition_id, i.definition_id) = ?'),
  },
  sorts: { id: 's.id', created: 's.id' },
});
