import { TRANSIENT, whyUnstorable, type Form, type Json, type Scope, type Variable } from '@countersign/bpmn';
import type { FieldProblem } from '@countersign/runtime';
import { refuseProblems } from '../denial.js';
import type { Review } from './review.js';

/** What a task, or a start event, takes. */
export interface Expected {
  form: Form | undefined;
  /** The only variables that may be set, or undefined for any. */
  fields: string[] | undefined;
  /** Empty unless completing it is a vote in a review. */
  decisions: string[];
}

const MAX_REASON_LENGTH = 10_000;

/** Every task of a review is a vote, unless it has a form that asks for no `decision`. */
export function expectedBy(form: Form | undefined, review: Review | null): Expected {
  if (!review || (form && !form.fields.includes('decision')))
    return { form, fields: form?.fields, decisions: [] };
  const offered = form?.optionsOf('decision') ?? review.outcomes;
  return {
    form,
    fields: [...new Set(['decision', 'reason', ...(form?.fields ?? [])])],
    decisions: review.outcomes.filter((outcome) => offered.includes(outcome)),
  };
}

/** What was given, and the form's defaults for what was not. */
export function withDefaults(given: Variable[], form: Form | undefined, scope: Scope): Variable[] {
  const omitted = form?.omitted(new Set(given.map(({ name }) => name)), scope) ?? [];
  return [...given, ...omitted.map(([name, value]) => ({ name, value }))];
}

/** Refuses variables that may not be set, naming each. With `partial`, none is required. */
export function checkSubmission(
  variables: Variable[],
  { form, fields, decisions }: Expected,
  {
    sealed = [],
    review = false,
    guarded = review,
    partial = false,
    scope,
  }: { sealed?: string[]; review?: boolean; guarded?: boolean; partial?: boolean; scope?: Scope } = {},
): void {
  const problems = new Map<string, string>();
  const values = new Map<string, Json>();
  const note = (field: string, message: string | undefined) => {
    if (message && !problems.has(field)) problems.set(field, message);
  };
  const [allowed, inForm] = [new Set(fields), new Set(form?.fields)];
  const stranger = `is not among the fields: ${fields?.join(', ').slice(0, 1_000) ?? ''}`;
  for (const { name, value, type } of variables) {
    note(name, whyUnstorable(name, value));
    if (values.has(name)) note(name, 'is given twice');
    if (sealed.includes(name)) note(name, 'is a fact, and cannot change');
    if (fields && !allowed.has(name)) note(name, stranger);
    if (type === TRANSIENT && guarded)
      note(name, 'cannot be transient: a guarded model keeps all that it is given');
    if (type === TRANSIENT && inForm.has(name)) note(name, 'is a field of the form, and cannot be transient');
    values.set(name, value);
  }
  const ofForm = new Map([...values].filter(([name]) => inForm.has(name)));
  for (const { field, message } of form?.check(ofForm, partial, scope) ?? []) note(field, message);
  if (review && fields?.includes('decision')) {
    for (const { field, message } of voteProblems(values, decisions)) {
      if (!partial || values.has(field)) note(field, message);
    }
  }
  refuseProblems([...problems].map(([field, message]) => ({ field: field.slice(0, 255), message })));
}

function* voteProblems(values: Map<string, Json>, decisions: string[]): Generator<FieldProblem> {
  const [decision, reason] = [values.get('decision'), values.get('reason')];
  if (typeof decision !== 'string' || !decisions.includes(decision)) {
    yield { field: 'decision', message: `must be one of ${decisions.join(', ')}` };
  }
  if (
    typeof reason !== 'string' ||
    !/[\p{L}\p{N}\p{P}\p{S}]/u.test(reason) ||
    reason.length > MAX_REASON_LENGTH
  ) {
    yield {
      field: 'reason',
      message: `must be text that is not blank, of at most ${MAX_REASON_LENGTH} characters`,
    };
  }
}

/** For the audit trail, which like every table is kept clear of a transient variable's value. */
export function valuesOf(variables: Variable[]): Record<string, Json> | undefined {
  return variables.length > 0
    ? Object.fromEntries(
        variables.map(({ name, value, type }) => [name, type === TRANSIENT ? '(transient)' : value]),
      )
    : undefined;
}
