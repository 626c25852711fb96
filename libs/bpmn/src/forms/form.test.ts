import { expect, test } from '@jest/globals';
import { Form } from './form.js';

const formOf = (...components) => Form.parse(`\uFEFF${JSON.stringify({ id: 'f', components })}`);
const amount = {
  type: 'number',
  serializeToString: true,
  decimalDigits: 2,
  validate: { min: 0.01, max: '9007199254740992' },
};
const options = { values: [{ value: 'a' }, { value: 'b' }] };

test.each([
  [amount, '12.50', undefined],
  [amount, 12.5, 'must be a decimal in a string, such as "12.50"'],
  [amount, '1e3', 'must be a decimal in a string, such as "12.50"'],
  [amount, '12.505', 'must have at most 2 decimals'],
  [amount, '0', 'must be at least 0.01'],
  [amount, '9007199254740992.01', 'must be at most 9007199254740992'],
  [{ type: 'textarea', validate: { required: true } }, ' \n', 'is required'],
  [{ type: 'textfield', validate: { pattern: '^A' } }, 'B', 'must match ^A'],
  [{ type: 'textfield' }, null, undefined],
  [{ type: 'textfield' }, false, 'must be text'],
  [{ type: 'textfield', readonly: true }, 'x', 'is not a field of the form'],
  [{ type: 'checkbox', validate: { required: true } }, false, 'is required'],
  [{ type: 'checkbox' }, '', 'must be true or false'],
  [{ type: 'radio', ...options }, 'c', 'must be one of a, b'],
  [{ type: 'checklist', ...options }, ['b', 'a'], undefined],
  [{ type: 'datetime', subtype: 'date' }, '2030-02-30', 'must be a date, such as 2030-01-31'],
])('%j given %j: %s', (field, value, message) => {
  const form = formOf({ type: 'text' }, { type: 'group', components: [{ ...field, key: 'x' }] });
  expect(form.check(new Map([['x', value]]))).toEqual(message ? [{ field: 'x', message }] : []);
});

test.each([{ type: 'select', valuesKey: 'list' }, { type: 'dynamiclist' }])(
  'a rule that the server cannot enforce is refused: %j',
  (field) => {
    expect(() => formOf({ ...field, key: 'x' })).toThrow('"x": the server cannot enforce');
  },
);

test('a pattern cannot stall the server', () => {
  const withPattern = (pattern) => formOf({ type: 'textfield', key: 'x', validate: { pattern } });
  const problems = withPattern('^(a+)+$').check(new Map([['x', `${'a'.repeat(5_000)}!`]]));
  expect(problems).toEqual([{ field: 'x', message: 'must match ^(a+)+$' }]);
  expect(() => withPattern('(a)\\1')).toThrow('may not look around or refer back');
  expect(() => withPattern('a{1000}b{1000}c{1000}')).toThrow('repeats too much');
});

test('a hidden field is not required, and may not be set', () => {
  const form = formOf(
    { type: 'checkbox', key: 'fine' },
    { type: 'textfield', key: 'why', validate: { required: true }, conditional: { hide: '=fine' } },
  );
  const messages = (values) => form.check(new Map(Object.entries(values))).map(({ message }) => message);
  expect([{ fine: true }, { fine: false }, { fine: true, why: 'x' }].map(messages)).toEqual([
    [],
    ['is required'],
    ['is hidden or read-only now'],
  ]);
});
