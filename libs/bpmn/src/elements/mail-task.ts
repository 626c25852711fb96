import { evaluateFields, readFields } from '../code/read-code.js';
import { perform } from '../code/perform.js';
import { Expression } from '../expressions/expression.js';
import { toText } from '../expressions/values.js';
import type { JsonObject } from '../json.js';
import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';

export const MAIL_HANDLER = 'mail';

const SENT = ['to', 'cc', 'bcc', 'from', 'subject', 'text', 'html'];
const FIELDS = [...SENT, 'textVar', 'htmlVar', 'charset', 'ignoreException', 'exceptionVariableName'];

/** Flowable's and Camunda's mail task. The handler `mail` is given the message's parts, each as text. */
export function readMailTask(xml: XmlElement, reader: Reader): Processor {
  const fields = readFields(xml, reader);
  const has = (...names: string[]) => names.some((name) => fields.has(name));
  for (const name of fields.keys())
    if (!FIELDS.includes(name)) reader.refuse(xml, `A mail task has no field "${name}".`);
  if (!has('to', 'cc', 'bcc')) reader.refuse(xml, 'A mail task needs the field "to", "cc" or "bcc".');
  if (!has('text', 'html', 'textVar', 'htmlVar'))
    reader.refuse(xml, 'A mail task needs the field "text" or "html".');
  return {
    traits: { handler: MAIL_HANDLER, external: true, idempotencyKey: true },
    *enter(execution) {
      const values = evaluateFields(fields, execution);
      for (const part of ['text', 'html'].filter((name) => has(`${name}Var`))) {
        const template = execution.variable(toText(values[`${part}Var`] ?? null)) ?? null;
        values[part] = new Expression(toText(template)).text(execution.readOnly);
      }
      const message: JsonObject = {};
      for (const name of SENT) {
        const value = values[name] ?? null;
        if (value !== null)
          message[name] = Array.isArray(value) ? value.map(toText).join(', ') : toText(value);
      }
      const failure = yield* perform(execution, {
        kind: 'handler',
        name: MAIL_HANDLER,
        fields: message,
        args: [],
      });
      if (typeof failure === 'string') {
        if (toText(values.ignoreException ?? null) !== 'true') throw new Error(failure);
        const variable = toText(values.exceptionVariableName ?? null);
        if (variable) execution.setVariable(variable, failure);
      }
      execution.complete();
    },
  };
}
