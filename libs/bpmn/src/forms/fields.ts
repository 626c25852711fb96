import Big from 'big.js';
import { z } from 'zod';
import { Pattern } from './pattern.js';

const DEFAULT_MAX_LENGTH = 10_000;

const bound = z.union([z.number(), z.string().regex(/^-?\d{1,60}(\.\d{1,60})?$/)]).optional();

/** The parts of a form-js component that bear on what it accepts. */
export const component = z.object({
  type: z.string(),
  key: z.string().optional(),
  path: z.string().optional(),
  components: z.array(z.unknown()).optional(),
  readonly: z.union([z.boolean(), z.string()]).optional(),
  disabled: z.boolean().optional(),
  conditional: z.object({ hide: z.string().optional() }).optional(),
  values: z
    .array(z.object({ value: z.string() }))
    .max(10_000)
    .optional(),
  valuesKey: z.string().optional(),
  valuesExpression: z.string().optional(),
  serializeToString: z.boolean().optional(),
  decimalDigits: z.int().min(0).max(30).optional(),
  subtype: z.string().optional(),
  validate: z
    .object({
      required: z.boolean().optional(),
      minLength: z.int().optional(),
      maxLength: z.int().optional(),
      min: bound,
      max: bound,
      pattern: z.string().optional(),
      validationType: z.enum(['email', 'phone', 'custom', '']).optional(),
    })
    .optional(),
});

export type Component = z.output<typeof component>;

export const FIELD_TYPES = new Map<string, (field: Component) => z.ZodType>([
  ['textfield', text],
  ['textarea', text],
  ['number', number],
  ['checkbox', () => z.boolean('must be true or false')],
  ['radio', option],
  ['select', option],
  ['checklist', (field) => z.array(option(field), 'must be a list')],
  ['taglist', (field) => z.array(option(field), 'must be a list')],
  ['datetime', dateOrTime],
]);

function text({ validate = {} }: Component): z.ZodType {
  const { minLength = 0, maxLength = DEFAULT_MAX_LENGTH, pattern, validationType } = validate;
  const sized = z
    .string('must be text')
    .min(minLength, `must have at least ${minLength} characters`)
    .max(maxLength, `must have at most ${maxLength} characters`);
  if (validationType === 'email') return sized.pipe(z.email('must be an email address'));
  if (validationType === 'phone') return sized.pipe(z.e164('must be an international phone number'));
  if (!pattern) return sized;
  const compiled = new Pattern(pattern);
  return sized.pipe(z.string().refine((value) => compiled.test(value), `must match ${pattern}`));
}

/** With `serializeToString` it is a decimal string, which is how a form takes an amount. */
function number({
  serializeToString,
  decimalDigits = 30,
  validate: { min, max } = {},
}: Component): z.ZodType {
  const asString = 'must be a decimal in a string, such as "12.50"';
  const written: z.ZodType<string | number> = serializeToString
    ? z.string(asString).regex(/^-?\d{1,30}(\.\d{1,30})?$/, asString)
    : z.number('must be a number');
  const decimalsIn = (value: string | number) =>
    (typeof value === 'string' ? value : new Big(value).toFixed()).split('.')[1]?.length ?? 0;
  return written.pipe(
    z
      .custom<string | number>()
      .refine((value) => decimalsIn(value) <= decimalDigits, `must have at most ${decimalDigits} decimals`)
      .refine((value) => min === undefined || new Big(value).gte(min), `must be at least ${min ?? ''}`)
      .refine((value) => max === undefined || new Big(value).lte(max), `must be at most ${max ?? ''}`),
  );
}

function option({ values = [] }: Component): z.ZodType {
  const options = values.map(({ value }) => value);
  return z.enum(options, `must be one of ${options.join(', ')}`.slice(0, 1_000));
}

function dateOrTime({ subtype = 'date' }: Component): z.ZodType {
  if (subtype === 'date') return z.iso.date('must be a date, such as 2030-01-31');
  if (subtype === 'time')
    return z.string().regex(/^\d\d:\d\d(Z|[+-]\d\d:\d\d)?$/, 'must be a time, such as 09:30');
  return z
    .string()
    .regex(/^\d{4}-\d\d-\d\d(T\d\d:\d\d(:[\d.]+)?(Z|[+-]\d\d:\d\d)?)?$/, 'must be a date and a time');
}
