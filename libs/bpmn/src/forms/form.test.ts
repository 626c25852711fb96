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

test.each([
  { type: 'textfield', conditional: { hide: '=a' } },
  { type: 'select', valuesKey: 'list' },
  { type: 'dynamiclist' },
])('a rule that the server cannot enforce is refused: %j', (field) => {
  expect(() => formOf({ ...field, key: 'x' })).toThrow('"x": the server cannot enforce');
});
