import { whyUnstorable } from '@countersign/bpmn';
import type { Bind } from '@countersign/database';
import { z } from 'zod';
import { time, type Filter } from './filters.js';

/** SQL for a JSON object of variables, and for the object of their declared types. */
export interface VariableColumns {
  values: string;
  types: string;
}

export const OF_INSTANCE: VariableColumns = { values: 'i.variables', types: 'i.variable_types' };

/** The token of the open task `t` is in its root's state, or in a row of its own if there are many. */
const TOKEN = `coalesce(
  (SELECT state -> 'tokens' -> t.token_id::text FROM instances WHERE id = t.root_id),
  (SELECT token FROM tokens WHERE root_id = t.root_id AND id = t.token_id AND part = ''))`;

export const OF_TASK: VariableColumns = { values: `${TOKEN} -> 'variables'`, types: `${TOKEN} -> 'types'` };

const OPERATORS = {
  equals: '=',
  notEquals: '<>',
  equalsIgnoreCase: '=',
  notEqualsIgnoreCase: '<>',
  like: 'LIKE',
  likeIgnoreCase: 'LIKE',
  greaterThan: '>',
  greaterThanOrEquals: '>=',
  lessThan: '<',
  lessThanOrEquals: '<=',
};

const KINDS = {
  string: 'string',
  date: 'string',
  boolean: 'boolean',
  short: 'number',
  integer: 'number',
  long: 'number',
  double: 'number',
};

const condition = z
  .object({
    name: z.string().nullish(),
    operation: z.enum(Object.keys(OPERATORS) as (keyof typeof OPERATORS)[]),
    value: z.union([z.string().max(4_000), z.number(), z.boolean()], 'must be text, a number or a boolean'),
    type: z.enum(Object.keys(KINDS) as (keyof typeof KINDS)[]).nullish(),
  })
  .superRefine(({ name, operation, value, type }, context) => {
    const refuse = (field: string, message: string) =>
      context.addIssue({ code: 'custom', path: [field], message });
    const [badName, badValue] = [whyUnstorable(name ?? 'any', null), whyUnstorable('any', value)];
    if (badName) refuse('name', badName);
    if (badValue) refuse('value', badValue);
    if (!name && operation !== 'equals') refuse('name', 'is required, unless the operation is equals');
    if (type && (typeof value !== KINDS[type] || (type === 'date' && !time.safeParse(value).success)))
      refuse('value', `is not of the type ${type}`);
    if (/^like|IgnoreCase$/.test(operation) && (typeof value !== 'string' || type === 'date'))
      refuse('value', `must be text for ${operation}`);
    if (operation.includes('Than') && typeof value === 'boolean')
      refuse('value', `cannot be a boolean for ${operation}`);
  });

type Condition = z.output<typeof condition>;

/** Flowable's list of `{name, operation, value, type}`. Each must hold of a variable of the value's kind. */
export function byVariables(columns: VariableColumns): Filter {
  return {
    schema: z.array(condition).max(20),
    manyShapes: true,
    where: (conditions: Condition[], bind) =>
      ['true', ...conditions.map((one) => exists(columns, one, bind))].join(' AND '),
  };
}

function exists({ values, types }: VariableColumns, wanted: Condition, bind: Bind): string {
  const tests = [
    wanted.name ? `v.key = ${bind(wanted.name)}` : 'true',
    `json_typeof(v.value) = '${typeof wanted.value}'`,
    wanted.type === 'date' ? `${types} ->> v.key = 'date'` : 'true',
    comparison(wanted, bind),
  ];
  return `EXISTS (SELECT FROM json_each(${values}) v WHERE ${tests.join(' AND ')})`;
}

/** No cast here can fail, so no error tells of a row that the caller may not see. */
function comparison({ operation, value, type }: Condition, bind: Bind): string {
  const operator = OPERATORS[operation];
  if (typeof value !== 'string')
    return `v.value::jsonb ${operator} ${bind(JSON.stringify(value))}::text::jsonb`;
  const cased = (text: string) =>
    operation.endsWith('IgnoreCase') ? `lower(${text})` : `(${text} COLLATE "C")`;
  const given = bind(type === 'date' ? new Date(value).toISOString() : value);
  return `${cased("(v.value #>> '{}')")} ${operator} ${cased(`${given}::text`)}${operator === 'LIKE' ? " ESCAPE ''" : ''}`;
}
