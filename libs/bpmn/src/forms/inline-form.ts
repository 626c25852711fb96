import type { Expression } from '../expressions/expression.js';
import type { Scope } from '../expressions/library.js';
import type { Json, JsonObject } from '../json.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { Form } from './form.js';

const COMPONENTS = new Map<string, JsonObject>([
  ['string', { type: 'textfield' }],
  ['long', { type: 'number', decimalDigits: 0 }],
  ['double', { type: 'number' }],
  ['boolean', { type: 'checkbox' }],
  [
    'date',
    { type: 'datetime', subtype: 'datetime', timeSerializingFormat: 'utc_normalized', timeInterval: 15 },
  ],
  ['enum', { type: 'select' }],
]);

const BOUNDS = new Map([
  ['minlength', 'minLength'],
  ['maxlength', 'maxLength'],
  ['min', 'min'],
  ['max', 'max'],
]);

/** Camunda's `formData` or Flowable's `formProperty` list, as a form-js form, so that it is shown and checked like one. */
export function readInlineForm(xml: XmlElement, reader: Reader): { form?: Form } {
  const formData = xml.extension('vendor:formData');
  const fields = [
    ...(formData?.children('vendor:formField') ?? []),
    ...xml.extensions('vendor:formProperty'),
  ];
  if (fields.length === 0) return {};
  const read = fields.map((field) => readField(field, reader));
  try {
    return { form: new InlineForm(xml.attribute('id') ?? 'form', read) };
  } catch (error) {
    reader.refuse(xml, (error as Error).message);
    return {};
  }
}

interface Field {
  key: string;
  type: string;
  component: JsonObject;
  required: boolean;
  otherwise: Expression | undefined;
}

class InlineForm extends Form {
  constructor(
    id: string,
    private readonly declared: Field[],
  ) {
    super({ id, type: 'default', components: declared.map(({ component }) => component) });
  }

  /** A field that is left out keeps its variable, or else takes its default. */
  override omitted(given: ReadonlySet<string>, scope: Scope): [string, Json][] {
    const writable = new Set(this.fields);
    return this.declared.flatMap(({ key, type, required, otherwise }): [string, Json][] => {
      if (given.has(key) || !writable.has(key)) return [];
      const kept = scope.variable(key);
      if (kept !== undefined) return required ? [[key, kept]] : [];
      return otherwise ? [[key, typed(otherwise.evaluate(scope), type)]] : [];
    });
  }
}

function readField(xml: XmlElement, reader: Reader): Field {
  const key = xml.attribute('variable', 'id') ?? '';
  const type = xml.attribute('type') ?? 'string';
  if (!COMPONENTS.has(type))
    reader.refuse(xml, `A form's field is of the type ${[...COMPONENTS.keys()].join(', ')}.`);
  const label = xml.attribute('label', 'name') ?? key;
  const otherwise = reader.attribute(xml, 'defaultValue', 'default');
  // These say how the vendors' own pages show a field.
  xml.attribute('datePattern', 'readable');
  let required = reader.flag(xml, 'required') ?? false;
  let readonly = reader.flag(xml, 'writable', 'writeable') === false;
  if (readonly) xml.attribute('expression');
  const validate: JsonObject = {};
  for (const constraint of xml.child('vendor:validation')?.children('vendor:constraint') ?? []) {
    const [name = '', config] = [constraint.attribute('name'), constraint.attribute('config')];
    const bound = BOUNDS.get(name);
    if (bound) validate[bound] = Number(config);
    else if (name === 'required') required = true;
    else if (name === 'readonly') readonly = true;
    else reader.refuse(constraint, `The engine cannot check the constraint "${name}".`);
  }
  const values = xml.children('vendor:value').map((option) => {
    const value = option.attribute('id') ?? '';
    return { value, label: option.attribute('name') ?? value };
  });
  const component: JsonObject = {
    ...(COMPONENTS.get(type) ?? { type: 'textfield' }),
    key,
    [type === 'date' ? 'dateLabel' : 'label']: label,
    readonly,
    // To form-js, a required checkbox is one that must be ticked.
    validate: { ...validate, required: required && type !== 'boolean' },
    ...(type === 'enum' && { values }),
    ...(otherwise?.constant !== undefined && { defaultValue: typed(otherwise.constant, type) }),
  };
  return { key, type, component, required, otherwise };
}

function typed(value: Json, type: string): Json {
  if (typeof value !== 'string') return value;
  if (type === 'boolean') return value === 'true';
  return ['long', 'double'].includes(type) && /^-?[\d.]{1,15}$/.test(value) ? Number(value) : value;
}
