import { perform } from '../code/perform.js';
import { isJsonObject, type JsonObject } from '../json.js';
import type { Processor } from '../model.js';
import { readParameters } from '../reading/mapping.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';

/** Camunda's connector is the handler `connector:ID`. Its inputs are the fields, and its outputs see what that returns. */
export function readConnector(connector: XmlElement, reader: Reader): Processor {
  const id = connector.child('vendor:connectorId')?.text;
  if (!id) reader.refuse(connector, 'A connector needs a connectorId.');
  const name = `connector:${id ?? ''}`;
  const inputs = readParameters(connector.child('vendor:inputOutput'), 'input', reader);
  const outputs = readParameters(connector.child('vendor:inputOutput'), 'output', reader);
  return {
    traits: { handler: name, idempotencyKey: true },
    *enter(execution) {
      const fields: JsonObject = {};
      for (const [field, value] of inputs) fields[field] = yield* value(execution);
      const result = yield* perform(execution, { kind: 'handler', name, fields, args: [] });
      for (const [local, value] of Object.entries(isJsonObject(result) ? result : {}))
        execution.setLocal(local, value);
      for (const [output, value] of outputs) execution.parent?.setVariable(output, yield* value(execution));
      execution.complete();
    },
  };
}
