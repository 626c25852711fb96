import { BpmnError } from '@countersign/handlers';
import type { HttpRequest } from '../code/call.js';
import { perform } from '../code/perform.js';
import { evaluateFields, readFields } from '../code/read-code.js';
import { toText } from '../expressions/values.js';
import type { Json, JsonObject } from '../json.js';
import type { Processor } from '../model.js';
import { splitList, type Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';

/** What the engine answers to an HTTP request. `failure` is set if there was no response. */
export type HttpResponse = Record<'reason' | 'headers' | 'body', string> & {
  status: number;
  failure?: string;
};

const FIELDS =
  `requestMethod requestUrl requestHeaders requestBody requestTimeout disallowRedirects failStatusCodes
  handleStatusCodes ignoreException saveRequestVariables saveResponseParameters saveResponseVariableAsJson
  resultVariablePrefix responseVariableName`.split(/\s+/);

/** Flowable's HTTP task, with its fields and the names of its variables. */
export function readHttpTask(xml: XmlElement, reader: Reader): Processor {
  const fields = readFields(xml, reader);
  reader.flag(xml, 'vendor:parallelInSameTransaction');
  for (const name of fields.keys())
    if (!FIELDS.includes(name)) reader.refuse(xml, `An HTTP task has no field "${name}".`);
  for (const name of FIELDS.slice(0, 2))
    if (!fields.has(name)) reader.refuse(xml, `An HTTP task needs the field "${name}".`);

  return {
    traits: { callsOut: true, external: true, idempotencyKey: true },
    *enter(execution) {
      const values = evaluateFields(fields, execution);
      const text = (name: string) => toText(values[name] ?? null);
      const isOn = (name: string) => text(name).toLowerCase() === 'true';
      const prefix = text('resultVariablePrefix') || execution.node.id;
      const save = (variables: JsonObject) => {
        for (const [name, value] of Object.entries(variables)) execution.setVariable(prefix + name, value);
      };
      const request = requestOf(text, !isOn('disallowRedirects'));
      const response = (yield* perform(execution, { kind: 'http', ...request })) as HttpResponse;
      const { status, reason, headers, body, failure } = response;
      if (isOn('saveRequestVariables')) {
        save({
          RequestMethod: request.method,
          RequestUrl: request.url,
          RequestHeaders: text('requestHeaders'),
          RequestBody: request.body ?? null,
        });
      }
      const isAmong = (name: string) =>
        splitList(text(name).toUpperCase()).some(
          (code) => code === `${status}` || code === `${Math.floor(status / 100)}XX`,
        );
      if (failure === undefined) {
        if (isOn('saveResponseParameters'))
          save({ ResponseStatusCode: status, ResponseReason: reason, ResponseHeaders: headers });
        const asJson = isOn('saveResponseVariableAsJson') && body !== '' && status < 300;
        execution.setVariable(
          text('responseVariableName') || `${prefix}ResponseBody`,
          asJson ? parseExactly(body) : body || null,
        );
        if (isAmong('handleStatusCodes')) throw new BpmnError(`HTTP${status}`, reason);
      }
      const complaint = failure ?? (isAmong('failStatusCodes') ? `HTTP${status}` : undefined);
      if (complaint && !isOn('ignoreException')) throw new Error(complaint);
      if (complaint) save({ ErrorMessage: complaint });
      execution.complete();
    },
  };
}

function requestOf(text: (field: string) => string, followRedirects: boolean): HttpRequest {
  const timeout = text('requestTimeout');
  if (!/^\d{0,9}$/.test(timeout)) throw new Error('A requestTimeout is a number of milliseconds.');
  const headers = splitList(text('requestHeaders'), '\n').map((line): [string, string] => {
    const colon = line.indexOf(':');
    if (colon < 1) throw new Error('Each line of requestHeaders is "Name: value".');
    return [line.slice(0, colon), line.slice(colon + 1).trim()];
  });
  const [method, url, body] = [
    text('requestMethod').toUpperCase(),
    text('requestUrl'),
    text('requestBody') || undefined,
  ];
  return { method, url, headers, body, timeoutMs: Number(timeout) || undefined, followRedirects };
}

/** A number with more digits than a float holds is kept as a decimal string. */
function parseExactly(body: string): Json {
  try {
    JSON.parse(body);
  } catch {
    throw new Error('The response is not JSON.');
  }
  const quoted = body.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?[\d.]+(?:[eE][+-]?\d+)?/g, (token) =>
    token.startsWith('"') || token.replace(/\D/g, '').length <= 15 ? token : `"${token}"`,
  );
  return JSON.parse(quoted) as Json;
}
