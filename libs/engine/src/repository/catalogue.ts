import type { Caller } from '@countersign/auth';
import { decodeText, type JsonObject } from '@countersign/bpmn';
import type { Database, Parameter, Queryable } from '@countersign/database';
import { notFound } from '../denial.js';
import type { Row } from '../queries/listing.js';
import { changes, models } from '../queries/repository.js';
import { dependenciesOf, overtakenKeys, type Dependency } from './approvals.js';
import { formNameOf } from './store.js';

export interface ModelFile {
  name: string;
  kind: 'process' | 'decision' | 'record-type' | 'form';
  /** Of the processes, the decisions, the type or the form in it. */
  keys: string[];
  deploymentId: string;
  text: string;
}

export interface ModelChange extends Row {
  files: ModelFile[];
  /** What a proposal would replace, or what any other deployment did. */
  before: ModelFile[];
  /** Keys of which another version has gone live since it was proposed. With any, it cannot be approved. */
  overtaken: string[];
  dependencies: Dependency[];
}

const LIVE_MODEL = `
  SELECT * FROM latest_parts WHERE (kind, key) = ($1, $2) OR kind = 'decision' AND key IN (
    SELECT unnest(decision_keys) FROM latest_parts l JOIN definitions USING (deployment_id, resource_name)
    WHERE (l.kind, l.key) = ($1, $2))`;

const OWN = 'SELECT * FROM parts WHERE deployment_id = $1';
const SAME_KEYS = '(kind, key) IN (SELECT kind, key FROM parts WHERE deployment_id = $1)';
const LIVE_NOW = `SELECT * FROM latest_parts WHERE ${SAME_KEYS}`;
const REPLACED = `
  SELECT DISTINCT ON (kind, key) * FROM parts
  WHERE ${SAME_KEYS} AND deployment_id IN (SELECT unnest(replaces) FROM deployments WHERE id = $1)
  ORDER BY kind, key, version DESC`;

/** Models and their changes, with their files, as those who edit, approve and audit them read them. */
export class Catalogue {
  constructor(private readonly db: Database) {}

  /** With the live version's files: a process's diagram, its forms, and the decisions that it asks for. */
  model(caller: Caller, kind: string, key: string): Promise<Row & { files: ModelFile[] }> {
    return this.db.snapshot(async (tx) => {
      const [model] = (await models.page(tx, caller, { kind, key })).data;
      if (!model) throw notFound('model', key);
      return { ...model, files: await filesOf(tx, LIVE_MODEL, [kind, key]) };
    });
  }

  change(caller: Caller, deploymentId: string): Promise<ModelChange> {
    return this.db.snapshot(async (tx) => {
      const change = await changes.one(tx, caller, deploymentId);
      const { id, state, approved } = change;
      const proposed = state === 'proposed';
      return {
        ...change,
        files: await filesOf(tx, OWN, [id]),
        before: await filesOf(tx, proposed ? LIVE_NOW : REPLACED, [id]),
        overtaken: proposed ? await overtakenKeys(tx, id) : [],
        dependencies: approved ? [] : await dependenciesOf(tx, id, { allModels: !proposed }),
      };
    });
  }
}

/** The files that hold some parts, and the forms that their processes have, deployed with them or inherited. */
async function filesOf(db: Queryable, parts: string, values: Parameter[]): Promise<ModelFile[]> {
  const rows = await db.query<
    Omit<ModelFile, 'text'> & { content: Buffer; forms: Record<string, JsonObject>[] }
  >(
    `SELECT r.name, kind, r.deployment_id AS "deploymentId", content,
       ARRAY(SELECT key FROM parts p WHERE (p.deployment_id, p.resource_name) = (r.deployment_id, r.name)) AS keys,
       ARRAY(SELECT forms FROM definitions d WHERE (d.deployment_id, d.resource_name) = (r.deployment_id, r.name)) AS forms
     FROM (SELECT DISTINCT kind, deployment_id, resource_name AS name FROM (${parts}) chosen) files
     JOIN resources r USING (deployment_id, name) ORDER BY kind <> 'process', kind, r.name`,
    values,
  );
  const forms = new Map<string, ModelFile>();
  for (const { deploymentId, forms: bound } of rows) {
    for (const [formKey, schema] of bound.flatMap((each) => Object.entries(each))) {
      const text = JSON.stringify(schema, null, 2);
      const named = formNameOf(formKey);
      const key = typeof schema.id === 'string' ? schema.id : named;
      // A key that is a file's name binds by that name, so it wins over one that is the form's id.
      const byName = named !== key;
      if (byName || !forms.has(key + text))
        forms.set(key + text, {
          name: byName ? named : `${key}.form`,
          kind: 'form',
          keys: [key],
          deploymentId,
          text,
        });
    }
  }
  const files = rows.map(({ content, forms, ...file }) => ({ ...file, text: decodeText(content) }));
  return [...files, ...forms.values()];
}
