import { TRANSIENT, type Json, type Variable } from '@countersign/bpmn';
import { time, typeOf } from '@countersign/engine';
import { Refusal, parseOrRefuse, plainText } from '@countersign/runtime';
import { z } from 'zod';

const TYPES = {
  string: z.string(),
  boolean: z.boolean(),
  short: z.int().min(-32_768).max(32_767),
  integer: z.int32(),
  long: z.int(),
  double: z.number(),
  date: time.transform((date) => date.toISOString()),
  json: z.unknown(),
};

export const variable = z
  .object({
    name: plainText(255),
    value: z.unknown().optional(),
    type: z.enum(Object.keys(TYPES) as (keyof typeof TYPES)[]).nullish(),
    scope: z.enum(['global', 'local']).nullish(),
  })
  .transform(({ name, value: given = null, type }, context): Variable => {
    const parsed = type && given !== null ? TYPES[type].safeParse(given) : { success: true, data: given };
    // Parsing the body has already rounded such a number.
    const inexact =
      typeof given === 'number' && Math.abs(given) > Number.MAX_SAFE_INTEGER && type !== 'double';
    if (!parsed.success || inexact) {
      const message = inexact
        ? 'is too large to be exact: send it as a string'
        : `is not of the type ${type ?? ''}`;
      context.addIssue({ code: 'custom', path: ['value'], message: `"${name}" ${message}` });
    }
    const value = (parsed.data ?? null) as Json;
    return { name, value, type: type && type !== typeOf(value) ? type : undefined };
  });

/** Flowable's list of `{name, value, type}`. */
export const variables = z.array(variable).max(10_000);

/** The fields of a body that give variables, which `givenIn` makes one list of. */
export const given = { variables: variables.nullish(), transientVariables: variables.nullish() };

export function givenIn(body: Partial<Record<keyof typeof given, Variable[] | null>>): Variable[] {
  const passing = (body.transientVariables ?? []).map((one) => ({ ...one, type: TRANSIENT }));
  return [...(body.variables ?? []), ...passing];
}

export const scoped = z.object({ scope: z.enum(['local', 'global']).nullish() });
export const onlyLocal = z.object({ scope: z.literal('local').optional() });
export type Scoped = z.output<typeof scoped>;

/** As in Flowable, a variable is local unless it says otherwise, and one request has one scope. */
export function sharedScope(list: unknown): 'local' | 'global' {
  const [scope = 'local', other] = new Set(
    parseOrRefuse(z.array(scoped), list).map((one) => one.scope ?? 'local'),
  );
  if (other) throw Refusal.ofField('invalid', 'scope', 'must be the same for every variable');
  return scope;
}
