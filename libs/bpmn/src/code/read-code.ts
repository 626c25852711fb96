import { Feel, FeelError, Scope as FeelScope, toJson } from '@countersign/feel';
import { Expression } from '../expressions/expression.js';
import type { Scope } from '../expressions/library.js';
import type { Json, JsonObject } from '../json.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';
import type { Task } from '../stepper/task.js';
import type { Work } from './call.js';
import { perform, type Aside } from './perform.js';

/** Code that a model names or holds. */
export interface Action {
  /** `event` is what a listener has heard, if that is not what its attribute says. */
  run(execution: Execution, event?: string): Steps<Json>;
  /** The handler that it calls, which must be registered. */
  handler?: string;
  /** Its source, if it is JavaScript. */
  script?: string;
}

const JAVASCRIPT = ['javascript', 'js', 'ecmascript', 'graal.js', 'nashorn', 'text/javascript'];

/** Numbers a file's listeners and scripts, so that each has an idempotency key of its own. */
const counts = new WeakMap<Reader, number>();

/** The `class`, `delegateExpression`, `expression` or `<script>` of a listener or a mapping's parameter. */
export function readCode(xml: XmlElement, reader: Reader): Action | undefined {
  const key = (counts.get(reader) ?? 0) + 1;
  counts.set(reader, key);
  const aside = {
    key: String(key),
    event: xml.attribute('event'),
    ofTask: xml.name === 'vendor:taskListener',
  };
  const script = xml.child('vendor:script');
  if (!script) return readImplementation(xml, '', reader, aside);
  if (xml.attribute('type') === 'script') script.attribute('language');
  const action = readScript(script, script.attribute('scriptFormat', 'language'), script.text, reader, aside);
  const resultVariable = script.attribute('resultVariable');
  if (!resultVariable) return action;
  return {
    ...action,
    *run(execution, event) {
      const result = yield* action.run(execution, event);
      execution.setVariable(resultVariable, result);
      return result;
    },
  };
}

/** A task spells these attributes with the prefix `vendor:`, and a listener with none. */
export function readImplementation(
  xml: XmlElement,
  prefix: string,
  reader: Reader,
  aside?: Aside,
): Action | undefined {
  const named = xml.attribute(`${prefix}class`) ?? xml.attribute(`${prefix}delegateExpression`);
  if (named) {
    const name = named.replace(/^[$#]\{\s*(\S+?)\s*\}$/, '$1');
    const fields = readFields(xml, reader);
    const work = (scope: Scope): Work => ({
      kind: 'handler',
      name,
      fields: evaluateFields(fields, scope),
      args: [],
    });
    return { handler: name, ...performing(work, aside) };
  }
  const source = xml.attribute(`${prefix}expression`);
  const call = source === undefined ? undefined : Expression.beanCall(source);
  if (!call) return source === undefined ? undefined : readJuel(xml, source, reader, aside);
  const name = `${call.bean}.${call.method}`;
  if (aside?.ofTask && call.bean === 'task') {
    return performing(
      (scope) => ({ kind: 'script', source: `${name}(...${JSON.stringify(call.args(scope))})` }),
      aside,
    );
  }
  return {
    handler: name,
    ...performing((scope) => ({ kind: 'handler', name, fields: {}, args: call.args(scope) }), aside),
  };
}

/** A language that the engine does not have is left to the handler `script:LANGUAGE`. */
export function readScript(
  at: XmlElement,
  format: string | undefined,
  source: string,
  reader: Reader,
  aside?: Aside,
): Action {
  const language = (format ?? 'juel').toLowerCase();
  if (!source) reader.refuse(at, 'The script is empty. It must be written in the model.');
  if (language === 'juel') return readJuel(at, source, reader, aside);
  if (language === 'feel') return evaluating(readFeel(at, source, reader), aside);
  if (JAVASCRIPT.includes(language)) {
    const storesGlobals = reader.flag(at, 'vendor:autoStoreVariables');
    return { script: source, ...performing(() => ({ kind: 'script', source, storesGlobals }), aside) };
  }
  const name = `script:${language}`;
  return {
    handler: name,
    ...performing(() => ({ kind: 'handler', name, fields: { script: source }, args: [] }), aside),
  };
}

function readFeel(at: XmlElement, source: string, reader: Reader): (scope: Scope) => Json {
  try {
    const { evaluate } = new Feel(source);
    return (outer) => {
      const scope = FeelScope.of((name) => outer.variable(name), outer.now);
      return toJson(evaluate(scope), scope);
    };
  } catch (error) {
    if (!(error instanceof FeelError)) throw error;
    reader.refuse(at, error.message);
    return () => null;
  }
}

export type Fields = Map<string, (scope: Scope) => Json>;

/** Field injection: each `<field>` has a string or an expression, as an attribute or a child. */
export function readFields(xml: XmlElement, reader: Reader): Fields {
  const fields: Fields = new Map();
  for (const field of [...xml.children('vendor:field'), ...xml.extensions('vendor:field')]) {
    const text = field.attribute('stringValue') ?? field.child('vendor:string')?.text;
    const expression = reader.expression(
      field,
      field.attribute('expression') ?? field.child('vendor:expression')?.text,
    );
    const name = field.attribute('name');
    if (!name) reader.refuse(field, 'A field needs a name.');
    fields.set(name ?? '', (scope) => (expression ? expression.evaluate(scope) : (text ?? '')));
  }
  return fields;
}

export function evaluateFields(fields: Fields, scope: Scope): JsonObject {
  return Object.fromEntries([...fields].map(([name, value]) => [name, value(scope)]));
}

function readJuel(at: XmlElement, source: string, reader: Reader, aside?: Aside): Action {
  const expression = reader.expression(at, source);
  return evaluating((scope) => expression?.evaluate(scope) ?? null, aside);
}

function evaluating(value: (scope: Scope) => Json, aside?: Aside): Action {
  return {
    *run(execution, event) {
      yield* [];
      return value(scopeOf(execution, aside, event));
    },
  };
}

function performing(work: (scope: Scope) => Work, aside?: Aside): Action {
  return {
    run: (execution, event) =>
      perform(
        execution,
        work(scopeOf(execution, aside, event)),
        aside && { ...aside, event: event ?? aside.event },
      ),
  };
}

/** A listener's `execution` has the name of the event, and a task's listener also sees `task`. */
function scopeOf(execution: Execution, aside?: Aside, eventName = aside?.event): Scope {
  const { task, elementId } = execution.token;
  if (!aside || !eventName) return execution;
  const described = { ...execution.execution, eventName };
  const view =
    aside.ofTask && task
      ? { ...task, ...described, ...vendorsView(task), taskDefinitionKey: elementId, execution: described }
      : undefined;
  const variable = (name: string) => (name === 'task' && view ? view : execution.variable(name));
  return Object.create(execution, {
    variable: { value: variable },
    task: { value: view },
    execution: { value: described },
  }) as Scope;
}

function vendorsView({ id, dueAt, followUpAt, createdAt }: Task): JsonObject {
  const shown = (at: number | null) => (at === null ? null : new Date(at).toISOString());
  return { id, dueDate: shown(dueAt), followUpDate: shown(followUpAt), createTime: shown(createdAt) };
}
