import { Feel, Scope as FeelScope } from '@countersign/feel';
import { z } from 'zod';
import type { Scope } from '../expressions/library.js';
import type { Json, JsonObject } from '../json.js';
import { FIELD_TYPES, component, type Component } from './fields.js';
import { MAX_PATTERN_STEPS, Pattern } from './pattern.js';

export class FormError extends Error {}

export interface FormProblem {
  field: string;
  message: string;
}

const document = z.looseObject({ id: z.string().min(1), components: z.array(component) });

const MAX_FIELDS = 1_000;

interface Rule {
  component: Component;
  schema: z.ZodType;
  /** While one of these holds, the field is hidden or read-only. */
  closedIf: Feel[];
}

const SHOWN_ONLY = [
  'text',
  'html',
  'image',
  'table',
  'spacer',
  'separator',
  'button',
  'iframe',
  'documentPreview',
];

/** A form-js form, as the server enforces it. A rule that it cannot enforce is refused, not left to the browser. */
export class Form {
  readonly id: string;
  private readonly rules = new Map<string, Rule>();
  private patternSteps = 0;

  static parse(text: string): Form {
    try {
      return new Form(JSON.parse(text.trimStart()) as JsonObject);
    } catch (error) {
      if (error instanceof z.ZodError) throw new FormError(z.prettifyError(error));
      throw new FormError((error as Error).message);
    }
  }

  constructor(readonly schema: JsonObject) {
    const { id, components } = document.parse(schema);
    this.id = id;
    this.read(components, []);
  }

  /** The only variables that it may set. */
  get fields(): string[] {
    return [...this.rules.keys()];
  }

  optionsOf(field: string): string[] | undefined {
    return this.rules.get(field)?.component.values?.map(({ value }) => value);
  }

  /** Values for the fields that a submission left out. */
  omitted(_given: ReadonlySet<string>, _scope: Scope): [string, Json][] {
    return [];
  }

  /** With `partial`, a required field may be left out. Conditions see the values, and then `around`. */
  check(values: ReadonlyMap<string, Json>, partial = false, around?: Scope): FormProblem[] {
    const variable = (name: string) => (values.has(name) ? values.get(name) : around?.variable(name));
    const scope = FeelScope.of(variable, around?.now ?? 0);
    const problems = [...values.keys()]
      .filter((field) => !this.rules.has(field))
      .map((field) => ({ field, message: 'is not a field of the form' }));
    for (const [field, { component, schema, closedIf }] of this.rules) {
      const value = values.get(field) ?? null;
      const blank = value === null || value === false || (typeof value === 'string' && value.trim() === '');
      const missing = blank || (Array.isArray(value) && value.length === 0);
      if (closedIf.some(({ evaluate }) => evaluate(scope) === true)) {
        const unchanged = JSON.stringify(value) === JSON.stringify(around?.variable(field));
        if (values.has(field) && !unchanged && !(missing && around?.variable(field) === undefined)) {
          problems.push({ field, message: 'is hidden or read-only now' });
        }
      } else if (missing && component.validate?.required && !partial) {
        problems.push({ field, message: 'is required' });
      } else if (value !== null && (value !== '' || !component.type.startsWith('text'))) {
        const [issue] = schema.safeParse(value).error?.issues ?? [];
        if (issue) problems.push({ field, message: issue.message });
      }
    }
    return problems;
  }

  private read(components: Component[], outer: Feel[]): void {
    for (const part of components) {
      const { type, key, components: inner } = part;
      if (SHOWN_ONLY.includes(type) || part.readonly === true || part.disabled === true) continue;
      const refuse = (what: string) => new FormError(`"${key ?? type}": the server cannot enforce ${what}.`);
      const conditions = [part.conditional?.hide, part.readonly].flatMap((text) =>
        typeof text === 'string' && text.startsWith('=') ? new Feel(text.slice(1)) : [],
      );
      const closedIf = [...outer, ...conditions];
      if (part.path || key?.includes('.')) throw refuse('a nested key');
      if (part.valuesKey ?? part.valuesExpression) throw refuse('options that are not listed in the form');
      if (type === 'group') {
        this.read(z.array(component).parse(inner ?? []), closedIf);
        continue;
      }
      const schemaOf = FIELD_TYPES.get(type);
      if (!schemaOf || !key) throw refuse(`a field of type ${type}`);
      if (part.validate?.pattern) this.patternSteps += new Pattern(part.validate.pattern).steps;
      if (this.patternSteps > MAX_PATTERN_STEPS) throw refuse('patterns that are so long in all');
      if (this.rules.size === MAX_FIELDS) throw refuse(`more than ${MAX_FIELDS} fields`);
      this.rules.set(key, { component: part, schema: schemaOf(part), closedIf });
    }
  }
}
