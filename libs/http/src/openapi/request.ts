import { z } from 'zod';
import type { Route } from './routes.js';

type Schema = z.core.JSONSchema.JSONSchema;

export const PATH_PARAMETER = /:(\w+)/g;

const FILE = { type: 'string', contentMediaType: 'application/octet-stream' } as const;

/** An operation's `parameters` and `requestBody`. What the path gives is left out of the query and the body. */
export function requestOf({ path, params, query, body, form, file }: Route): object {
  const inPath = [...path.matchAll(PATH_PARAMETER)].map(([, name = '']) => name);
  const known = [body, query, params].map((schema) => schema && jsonSchemaOf(schema).properties);
  const checked = Object.assign({}, ...known) as Record<string, Schema | undefined>;
  const besidesPath = (schema: z.ZodType) => without(jsonSchemaOf(schema), inPath);

  const json = body && besidesPath(body);
  const content = {
    ...(json && { 'application/json': { schema: json } }),
    ...(form && { 'multipart/form-data': { schema: withFile(besidesPath(form)) } }),
    ...(file && { 'application/octet-stream': { schema: FILE } }),
  };
  const required = !body?.safeParse({}).success;
  return {
    parameters: [
      ...inPath.map((name) => ({
        name,
        in: 'path',
        required: true,
        schema: checked[name] ?? { type: 'string' },
      })),
      ...(query ? queryParameters(besidesPath(query)) : []),
    ],
    ...(Object.keys(content).length > 0 && { requestBody: { required, content } }),
  };
}

function queryParameters({ properties, required = [] }: Schema): object[] {
  if (!properties) return [{ name: 'query', in: 'query', schema: { type: 'object' } }];
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
}

/** What a caller may send. A rule that is a function, such as an IBAN's check digits, has no place in it. */
function jsonSchemaOf(schema: z.ZodType): Schema {
  const { $schema, ...described } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      // Bounds are often checked after a value has been read from text, and a field made optional after blanks are dropped.
      if (zodSchema instanceof z.ZodPipe && (jsonSchema.type === 'number' || jsonSchema.type === 'integer'))
        Object.assign(
          jsonSchema,
          jsonSchemaOf(zodSchema.out as z.ZodType),
          jsonSchema.type === 'integer' && { type: 'integer' },
        );
      if (zodSchema instanceof z.ZodObject && jsonSchema.required) {
        const shape = zodSchema.shape as Record<string, z.ZodType>;
        jsonSchema.required = jsonSchema.required.filter(
          (name) => !shape[name]?.safeParse(undefined).success,
        );
      }
    },
  });
  return described;
}

function without(schema: Schema, names: string[]): Schema {
  if (!schema.properties) return schema;
  return {
    ...schema,
    properties: Object.fromEntries(
      Object.entries(schema.properties).filter(([name]) => !names.includes(name)),
    ),
    required: schema.required?.filter((name) => !names.includes(name)),
  };
}

function withFile(fields: Schema): Schema {
  return { ...fields, properties: { ...fields.properties, file: FILE }, additionalProperties: FILE };
}
