import { Pattern, isJsonObject, type Json, type JsonObject } from '@countersign/bpmn';
import { sql, type Transaction } from '@countersign/database';
import { Refusal } from '@countersign/runtime';
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';

export const typeName = z
  .string()
  .regex(/^[\p{L}_][\p{L}\p{N}_.-]{0,99}$/u, 'Expected a name, such as Invoice');

const MAX_SCHEMA_PARTS = 5_000;
const field = z.string().min(1);
const uniqueKeys = z
  .array(z.union([field.transform((name) => [name]), z.array(field).min(1)]))
  .max(20)
  .default([]);

/** The hashes of the unique keys `$keys` of the record `value`. As in SQL, a key with a null in it clashes with none. */
export const keyHashes = (keys: string) => `
  SELECT key, sha256(convert_to(key::text || parts::text, 'UTF8')) AS hash
  FROM jsonb_array_elements(${keys}::jsonb) listed (key),
    LATERAL (SELECT jsonb_agg(value -> name) AS parts FROM jsonb_array_elements_text(key) fields (name)) found
  WHERE NOT parts @> '[null]'`;

/** A type of business record: a JSON Schema, whose `x-unique` lists its unique keys. */
export class RecordType {
  readonly unique: string[][];
  private readonly validate: ValidateFunction;

  constructor(readonly schema: JsonObject) {
    const { $schema, 'x-unique': unique, ...rules } = schema;
    if ('$async' in rules) throw new Error('A schema may not be $async.');
    measure(rules, rules, { parts: 0 });
    this.unique = uniqueKeys.parse(unique);
    const regExp = Object.assign((source: string) => new Pattern(source), { code: 'Pattern' });
    const ajv = new Ajv2020({
      code: { regExp },
      strictTypes: false,
      strictTuples: false,
      ownProperties: true,
    });
    formats.default(ajv, ['date', 'time', 'date-time', 'duration', 'email', 'uuid', 'ipv4']);
    this.validate = ajv.compile(rules);
  }

  /** Names the field that is wrong, and never its value. */
  whyInvalid(record: JsonObject): string | undefined {
    const error = this.validate(record) ? undefined : this.validate.errors?.[0];
    if (!error) return undefined;
    const { missingProperty, additionalProperty } = error.params as Partial<Record<string, string>>;
    const path = [...error.instancePath.split('/').slice(1), missingProperty ?? additionalProperty ?? []]
      .flat()
      .join('.');
    const complaint = missingProperty ? 'is required' : additionalProperty ? 'is not allowed' : error.message;
    return `${path ? `its field "${path}"` : 'it'} ${complaint ?? 'is wrong'}`;
  }
}

/** Counts a schema with its references written out, since that is what validating costs. */
function measure(part: Json | undefined, root: JsonObject, count: { parts: number }, depth = 0): void {
  if (++count.parts > MAX_SCHEMA_PARTS || depth > 100) {
    throw new Error(
      `With its references written out, a schema may have ${MAX_SCHEMA_PARTS} parts, 100 deep.`,
    );
  }
  if (typeof part !== 'object' || part === null) return;
  for (const [name, member] of Object.entries(part)) {
    if (!/^\$(ref|dynamicRef|recursiveRef|id)$/.test(name) || typeof member !== 'string')
      measure(member, root, count, depth + 1);
    else if (name !== '$id' || depth > 0) measure(resolve(name, member, root), root, count, depth + 1);
  }
}

function resolve(keyword: string, reference: string, root: JsonObject): Json | undefined {
  const [, folder = '', name = ''] = /^#\/(\$defs|definitions)\/([\w.-]+)$/.exec(reference) ?? [];
  const definitions = root[folder];
  if (keyword === '$ref' && isJsonObject(definitions)) return definitions[name];
  throw new Error('A schema may refer only to its own definitions, as in {"$ref": "#/$defs/name"}.');
}

/** Writers share this lock and a deployment takes it alone, so no record slips past a new key. */
const lock = (mode: string) =>
  sql(`SELECT pg_advisory_xact_lock${mode}(hashtext('countersign record type'), hashtext($1))`);
const [share, exclude] = [lock('_shared'), lock('')];
const standing = sql<{ schema: string }>(
  'SELECT schema::text FROM record_types WHERE name = $1 AND live ORDER BY version DESC LIMIT 1',
);

export class RecordTypes {
  private readonly compiled = new LRUCache<string, RecordType>({ max: 200 });

  /** Undefined for a type that was never deployed, which takes any object. */
  async forWriting(tx: Transaction, name: string): Promise<RecordType | undefined> {
    const [, [row]] = await Promise.all([tx.query(share, [name]), tx.query(standing, [name])]);
    if (!row) return undefined;
    const type = this.compiled.get(row.schema) ?? new RecordType(JSON.parse(row.schema) as JsonObject);
    this.compiled.set(row.schema, type);
    return type;
  }
}

/** Makes the keys of a deployment's types hold for the records that exist, or refuses. */
export async function putTypesInForce(tx: Transaction, deploymentId: string): Promise<void> {
  const types = await tx.query<{ name: string; schema: JsonObject }>(
    'UPDATE record_types SET live = true, version = DEFAULT WHERE deployment_id = $1 RETURNING name, schema',
    [deploymentId],
  );
  for (const { name, schema } of types) {
    tx.send(exclude, [name]);
    tx.send('DELETE FROM record_keys WHERE type = $1', [name]);
    const [clash] = await tx.query<{ key: string[] }>(
      `WITH wanted AS (SELECT id, key, hash FROM records, LATERAL (${keyHashes('$2')}) keys WHERE type = $1),
       kept AS (INSERT INTO record_keys SELECT $1, hash, id FROM wanted ON CONFLICT DO NOTHING)
       SELECT key FROM wanted GROUP BY key, hash HAVING count(DISTINCT id) > 1 LIMIT 1`,
      [name, JSON.stringify(uniqueKeys.parse(schema['x-unique']))],
    );
    if (clash)
      throw new Refusal(
        'conflict',
        `Two records of the type ${name} have the same ${clash.key.join(' and ')}.`,
      );
  }
}
