import type { FormSchema, OpenTask, Values } from '../api/shapes.js';
import { labelOf } from '../format/words.js';

const LIST = 'variablesToSet';

const ANY_VARIABLES = {
  type: 'dynamiclist',
  path: LIST,
  label: 'This task has no form. Add the variables that its model needs, if any.',
  isRepeating: true,
  allowAddRemove: true,
  disableCollapse: true,
  defaultRepetitions: 0,
  components: [
    { type: 'textfield', key: 'name', label: 'Name', validate: { required: true }, layout: { row: 'one' } },
    { type: 'textfield', key: 'value', label: 'Value', layout: { row: 'one' } },
  ],
};

/** The deployed form, or else a plain one for whatever the task takes. */
export function formOf({ form, fields, decisions }: OpenTask): FormSchema {
  const values = decisions.map((value) => ({ value, label: labelOf(value) }));
  const components = fields?.map((key) => ({
    key,
    label: labelOf(key),
    validate: { required: decisions.length > 0 },
    ...(key === 'decision' ? { type: 'radio', values } : { type: 'textarea' }),
  }));
  return form ?? { type: 'default', components: components ?? [ANY_VARIABLES] };
}

/** The variables that the data of `formOf`'s form stands for. */
export function submittedBy({ fields }: OpenTask, data: Values): Values {
  if (fields) return data;
  const rows = (data[LIST] ?? []) as { name: string; value: string }[];
  return Object.fromEntries(rows.map(({ name, value }) => [name, typed(value)]));
}

/** A decimal stays text, so that it keeps its digits. */
function typed(text: string): unknown {
  return /^(true|false|0|-?[1-9]\d{0,14})$/.test(text) ? JSON.parse(text) : text;
}

export function hasSubmitButton({ type, action = 'submit', components = [] }: FormSchema): boolean {
  return (type === 'button' && action === 'submit') || components.some(hasSubmitButton);
}
