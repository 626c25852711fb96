import { z } from 'zod';
import { PART_IS_GUARDED } from '../repository/guards.js';
import { byFlag, byId, byInteger, byText } from './filters.js';
import { Listing } from './listing.js';

export const deployments = new Listing({
  what: 'deployment',
  select: `id, name, deployed_at AS "deploymentTime", null AS category, '' AS "tenantId", deployed_by AS "deployedBy",
    live_at IS NULL AS "awaitingApproval", approved_by AS "approvedBy", note, warnings,
    NOT approved AND EXISTS (SELECT FROM definitions WHERE deployment_id = deployments.id AND starts_sagas) AS "sagasAwaitApproval",
    ARRAY(SELECT r.name FROM resources r WHERE r.deployment_id = deployments.id ORDER BY 1) AS resources`,
  from: 'deployments',
  where: 'deleted_by IS NULL',
  public: true,
  filters: {
    id: byId('id'),
    name: byText('name = ?'),
    nameLike: byText("name LIKE ? ESCAPE ''"),
    awaitingApproval: byFlag('live_at IS NULL', 'live_at IS NOT NULL'),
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

const KINDS = z.enum(['process', 'decision', 'record-type']);

/** Each key once: as its latest live version, or else as it has been proposed. */
export const models = new Listing({
  what: 'model',
  select: `kind || ':' || key AS id, kind, key, p.name, CASE WHEN live AND kind <> 'record-type' THEN version END AS version,
    CASE WHEN live THEN deployment_id END AS "deploymentId", live_at AS "liveAt", deployed_by AS "deployedBy",
    approved_by AS "approvedBy", approved, ${PART_IS_GUARDED} AS guarded,
    kind = 'process' AND EXISTS (SELECT FROM guarded_models g WHERE g.key = p.key AND review) AS review,
    (SELECT count(*)::int FROM parts o JOIN deployments w ON w.id = o.deployment_id
      WHERE (o.kind, o.key) = (p.kind, p.key) AND w.live_at IS NULL AND w.deleted_by IS NULL) AS proposals`,
  from: `(SELECT DISTINCT ON (kind, key) parts.*, live_at, deployed_by, approved_by, approved
    FROM parts JOIN deployments ON id = deployment_id WHERE live OR deleted_by IS NULL
    ORDER BY kind, key, live DESC, version DESC) p`,
  public: true,
  filters: {
    kind: { ...byText('kind = ?'), schema: KINDS },
    key: byText('key = ?'),
    search: byText("strpos(lower(concat_ws(' ', key, p.name)), lower(?)) > 0"),
  },
  sorts: { name: "(kind <> 'process', kind, lower(coalesce(p.name, key)), key)" },
});

const STATE = `CASE WHEN refusal IS NOT NULL THEN 'refused'
  WHEN deleted_by IS NOT NULL THEN CASE WHEN live_at IS NULL THEN 'withdrawn' ELSE 'deleted' END
  WHEN live_at IS NULL THEN 'proposed'
  WHEN EXISTS (SELECT FROM parts p WHERE deployment_id = d.id AND NOT EXISTS (
    SELECT FROM parts n WHERE (n.kind, n.key) = (p.kind, p.key) AND n.live AND n.version > p.version)) THEN 'live'
  ELSE 'replaced' END`;

/** Every deployment that was ever made, with what became of it. */
export const changes = new Listing({
  what: 'deployment',
  select: `id, name, note, ${STATE} AS state, deployed_by AS "deployedBy", deployed_at AS "deployedAt",
    approved, approved_by AS "approvedBy", approved_at AS "approvedAt", deleted_by AS "closedBy", deleted_at AS "closedAt",
    refusal, warnings,
    ARRAY(SELECT json_build_object('kind', kind, 'key', key, 'name', p.name,
        'version', CASE WHEN kind <> 'record-type' AND (d.live_at IS NOT NULL OR d.deleted_by IS NULL) THEN version END)
      FROM parts p WHERE deployment_id = d.id ORDER BY kind <> 'process', kind, key) AS parts`,
  from: 'deployments d',
  public: true,
  filters: {
    id: byId('id'),
    proposed: byFlag('live_at IS NULL AND deleted_by IS NULL'),
    /** `KIND:KEY`. A process's changes include those to its decisions. */
    model: {
      ...byText(''),
      where: (model: string, bind) => {
        const given = bind(model);
        return `id IN (SELECT deployment_id FROM parts WHERE kind || ':' || key = ${given} OR kind = 'decision'
          AND key IN (SELECT unnest(decision_keys) FROM definitions WHERE 'process:' || key = ${given}))`;
      },
    },
  },
  sorts: { id: 'id' },
});
