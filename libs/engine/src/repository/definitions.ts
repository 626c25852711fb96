import {
  Form,
  compile,
  decodeText,
  type FlowNode,
  type JsonObject,
  type ProcessModel,
} from '@countersign/bpmn';
import { sql, type Queryable } from '@countersign/database';
import { LRUCache } from 'lru-cache';

export interface Definition {
  id: string;
  model: ProcessModel;
  forms: ReadonlyMap<string, Form>;
}

/** A version that may run, with what guards its key. */
export interface LiveVersion {
  id: string;
  key: string;
  deploymentId: string;
  latest: boolean;
  /** By a second person, unless it came with the product. */
  approved: boolean;
  guarded: boolean;
  review: boolean;
  suspended: boolean;
}

const source = sql<{ key: string; content: Buffer; forms: Record<string, JsonObject> }>(`
  SELECT d.key, r.content, d.forms
  FROM definitions d JOIN resources r ON (r.deployment_id, r.name) = (d.deployment_id, d.resource_name)
  WHERE d.id = $1`);

const live = (by: string) =>
  sql<LiveVersion>(`
    SELECT d.id, d.key, d.deployment_id AS "deploymentId", d.approved, d.suspended,
      g.key IS NOT NULL AS guarded, coalesce(g.review, false) AS review,
      NOT EXISTS (SELECT FROM definitions n WHERE n.key = d.key AND n.state = 'live' AND n.version > d.version) AS latest
    FROM definitions d LEFT JOIN guarded_models g USING (key)
    WHERE d.${by} = $1 AND d.state = 'live' ORDER BY d.version DESC LIMIT 1`);
const LIVE = { id: live('id'), key: live('key') };

/** A definition never changes, so each node compiles it once. */
export class Definitions {
  private readonly cache = new LRUCache<string, Definition>({ max: 500 });

  async get(db: Queryable, id: string): Promise<Definition> {
    const cached = this.cache.get(id);
    if (cached) return cached;
    const [row] = await db.query(source, [id]);
    const model = row && compile(decodeText(row.content)).processes.find(({ key }) => key === row.key);
    if (!model) throw new Error(`Expected the definition ${id} to be stored and to compile.`);
    const forms = new Map(Object.entries(row.forms).map(([key, schema]) => [key, new Form(schema)]));
    const definition = { id, model, forms };
    this.cache.set(id, definition);
    return definition;
  }

  async findLive(db: Queryable, by: 'id' | 'key', value: string): Promise<LiveVersion | undefined> {
    return (await db.query(LIVE[by], [value]))[0];
  }
}

export function formOf({ forms }: Definition, node: FlowNode): Form | undefined {
  return forms.get(node.processor.traits?.formKey ?? '') ?? node.processor.traits?.form;
}
