import type { Bind, Parameter } from '@countersign/database';
import { commaList, plainText } from '@countersign/runtime';
import { z } from 'zod';
import { asUuid } from '../ids.js';

/** One query parameter. Values come as text from a URL, or typed from a JSON body. */
export interface Filter {
  schema: z.ZodType;
  where(value: never, bind: Bind): string;
  /** It picks out few rows by an index, so one plan suits every value. */
  narrow?: boolean;
  /** Its SQL differs from value to value, so it is never prepared. */
  manyShapes?: boolean;
}

export const text = plainText(1_000);
export const flag = z.union([z.boolean(), z.stringbool()]);
export const textList = z.union([z.array(text), text.pipe(commaList)]).pipe(z.array(z.string()).max(1_000));
export const integer = z.coerce.number().pipe(z.int32());
const instant = z.iso.datetime({ offset: true });
/** Java's clients write an offset as `+0100`. */
const compactOffset = z.string().transform((written) => written.replace(/([+-]\d\d)(\d\d)$/, '$1:$2'));
export const time = z
  .union([instant, z.iso.date(), compactOffset.pipe(instant)], 'must be an ISO 8601 time')
  .transform((written) => new Date(written));

const compared = (schema: z.ZodType) => (test: string) => ({
  schema,
  where: (value: Parameter, bind: Bind) => test.replace('?', () => bind(value)),
});

/** In each of these, `?` stands for the value. */
export const byText = compared(text);
export const byInteger = compared(integer);
export const byTime = compared(time);

export function byKey(test: string): Filter {
  return { ...byText(test), narrow: true };
}

export function byId(column: string): Filter {
  return { ...compared(text.transform(asUuid))(`${column} = ?`), narrow: true };
}

/** The instance's id at its front finds it by an index. */
export function byExecutionId(instanceColumn: string, column: string): Filter {
  return {
    schema: text,
    narrow: true,
    where(id: string, bind) {
      const [instanceId = ''] = id.split(':');
      return `${instanceColumn} = ${bind(asUuid(instanceId))} AND ${column} = ${bind(id)}`;
    },
  };
}

export function byFlag(whenTrue: string, whenFalse = 'true'): Filter {
  return { schema: flag, where: (value: boolean) => (value ? whenTrue : whenFalse) };
}

/** The filters that every list of something in an instance `i` has. */
export const OF_DEFINITION = {
  processDefinitionId: byText('i.definition_id = ?'),
  processDefinitionKey: byText('i.definition_id = ANY (ARRAY(SELECT id FROM definitions WHERE key = ?))'),
};

export const durationSince = (start: string, end: string): string =>
  `round(extract(epoch FROM ${end} - ${start}) * 1000)::float8`;
