import { byFlag, byId, byInteger, byText } from './filters.js';
import { Listing } from './listing.js';

export const deployments = new Listing({
  what: 'deployment',
  select: `id, name, deployed_at AS "deploymentTime", null AS category, '' AS "tenantId", deployed_by AS "deployedBy",
    awaiting_approval AS "awaitingApproval", approved_by AS "approvedBy", warnings,
    ARRAY(SELECT r.name FROM resources r WHERE r.deployment_id = deployments.id ORDER BY 1) AS resources`,
  from: 'deployments',
  where: 'deleted_by IS NULL',
  public: true,
  filters: {
    id: byId('id'),
    name: byText('name = ?'),
    nameLike: byText("name LIKE ? ESCAPE ''"),
    awaitingApproval: byFlag('awaiting_approval', 'NOT awaiting_approval'),
  },
  sorts: { id: 'id', name: 'name', deployTime: 'deployed_at' },
});

export const definitions = new Listing({
  what: 'process definition',
  select: `id, key, version, name, description, deployment_id AS "deploymentId", resource_name AS resource,
    has_start_form AS "startFormDefined", state = 'awaiting-approval' AS "awaitingApproval",
    suspended, null AS category, '' AS "tenantId"`,
  from: 'definitions d',
  where: "state <> 'deleted'",
  public: true,
  filters: {
    id: byText('id = ?'),
    key: byText('key = ?'),
    keyLike: byText("key LIKE ? ESCAPE ''"),
    name: byText('name = ?'),
    nameLike: byText("name LIKE ? ESCAPE ''"),
    version: byInteger('version = ?'),
    deploymentId: byId('deployment_id'),
    suspended: byFlag('suspended', 'NOT suspended'),
    latest: byFlag("version = (SELECT max(version) FROM definitions WHERE key = d.key AND state = 'live')"),
  },
  sorts: {
    name: '(name, key, version)',
    id: 'id',
    key: 'key',
    version: 'version',
    deploymentId: 'deployment_id',
  },
});

export const decisions = new Listing({
  what: 'decision',
  select: `concat_ws(':', key, version, deployment_id) AS id, key, version, name, deployment_id AS "deploymentId",
    resource_name AS "resourceName", state = 'awaiting-approval' AS "awaitingApproval"`,
  from: 'decisions d',
  where: "state <> 'deleted'",
  public: true,
  filters: {
    key: byText('key = ?'),
    deploymentId: byId('deployment_id'),
    latest: byFlag("version = (SELECT max(version) FROM decisions WHERE key = d.key AND state = 'live')"),
  },
  sorts: { key: '(key, version)', name: 'name', version: 'version' },
});
