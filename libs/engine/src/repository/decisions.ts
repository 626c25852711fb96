import { decodeText, type DecisionReference } from '@countersign/bpmn';
import { sql, type Queryable } from '@countersign/database';
import { readDecisions, type Decision } from '@countersign/dmn';
import { LRUCache } from 'lru-cache';

const wanted = sql<{ deployment_id: string; resource_name: string }>(`
  SELECT deployment_id, resource_name FROM decisions, (SELECT deployment_id AS own FROM definitions WHERE id = $2) model
  WHERE key = $1 AND state = 'live' AND $3 IN ('latest', 'nearest', version::text, CASE deployment_id WHEN own THEN 'deployment' END)
  ORDER BY $3 = 'nearest' AND deployment_id = own DESC, version DESC LIMIT 1`);

/** A deployed file never changes, so each node compiles it once. */
export class Decisions {
  private readonly files = new LRUCache<string, Decision[]>({ max: 200 });

  async find(db: Queryable, { key, version }: DecisionReference, definitionId: string): Promise<Decision> {
    const [row] = await db.query(wanted, [key, definitionId, String(version)]);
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
