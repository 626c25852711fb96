import type { FormSchema, OpenTask } from '../api/shapes.js';
import { labelOf } from '../format/words.js';

/** The deployed form, or else a plain one for the fields that the task takes. */
export function formOf({ form, fields, decisions }: OpenTask): FormSchema {
  const values = decisions.map((value) => ({ value, label: labelOf(value) }));
  const components = (fields ?? []).map((key) => ({
    key,
    label: labelOf(key),
    validate: { required: decisions.length > 0 },
    ...(key === 'decision' ? { type: 'radio', values } : { type: 'textarea' }),
  }));
  return form ?? { type: 'default', components };
}

export function hasSubmitButton({ type, action = 'submit', components = [] }: FormSchema): boolean {
  return (type === 'button' && action === 'submit') || components.some(hasSubmitButton);
}
