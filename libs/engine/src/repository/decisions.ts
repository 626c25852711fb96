import { decodeText, type DecisionReference } from '@countersign/bpmn';
import { sql, type Queryable } from '@countersign/database';
import { readDecisions, type Decision } from '@countersign/dmn';
import { LRUCache } from 'lru-cache';

/**
 * For an ORDER BY: whether the deployment `p` was live when the instance `rootId` began, if that is a review. So an open
 * case keeps the decisions and the processes that it began with.
 */
export const liveAtStartOf = (rootId: string): string =>
  `coalesce(p.live_at <= (SELECT started_at FROM instances WHERE id = ${rootId} AND review IS NOT NULL), true)`;

const wanted = sql<{ deployment_id: string; resource_name: string; unapproved: boolean }>(`
  SELECT deployment_id, resource_name, vouched AND NOT p.approved AS unapproved
  FROM decisions JOIN deployments p ON p.id = deployment_id, (
    SELECT deployment_id AS own, approved AND key IN (SELECT key FROM guarded_models) AS vouched FROM definitions WHERE id = $2) model
  WHERE key = $1 AND state = 'live' AND $3 IN ('latest', 'nearest', version::text, CASE deployment_id WHEN own THEN 'deployment' END)
  ORDER BY $3 = 'nearest' AND deployment_id = own DESC, ${liveAtStartOf('$4')} DESC, version DESC LIMIT 1`);

/** A deployed file never changes, so each node compiles it once. */
export class Decisions {
  private readonly files = new LRUCache<string, Decision[]>({ max: 200 });

  async find(
    db: Queryable,
    { key, version }: DecisionReference,
    definitionId: string,
    rootId: string | null,
  ): Promise<Decision> {
    const [row] = await db.query(wanted, [key, definitionId, String(version), rootId]);
    if (row?.unapproved)
      throw new Error(
        `No second person has approved the decision "${key}" of the deployment ${row.deployment_id}.`,
      );
    const decision =
      row && (await this.inFile(db, row.deployment_id, row.resource_name)).find((found) => found.key === key);
    if (decision) return decision;
    const where =
      typeof version === 'number'
        ? ` as version ${version}`
        : version === 'deployment'
          ? ' with this model'
          : '';
    throw new Error(`The decision "${key}" is not deployed${where}.`);
  }

  private async inFile(db: Queryable, deploymentId: string, name: string): Promise<Decision[]> {
    const cached = this.files.get(deploymentId + name);
    if (cached) return cached;
    const [file] = await db.query<{ content: Buffer }>(
      'SELECT content FROM resources WHERE deployment_id = $1 AND name = $2',
      [deploymentId, name],
    );
    const decisions = file ? readDecisions(decodeText(file.content)).decisions : [];
    this.files.set(deploymentId + name, decisions);
    return decisions;
  }
}
