import type { DecisionReference } from '../code/call.js';
import { perform } from '../code/perform.js';
import { evaluateFields, readFields } from '../code/read-code.js';
import { toText } from '../expressions/values.js';
import type { Json, JsonObject } from '../json.js';
import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';

type Decided = { rows: JsonObject[]; multiple: boolean };

const MAPPERS = new Map<string, (rows: JsonObject[]) => Json>([
  ['resultList', (rows) => rows],
  ['singleResult', (rows) => only(rows, 'result')],
  ['singleEntry', (rows) => only(Object.values(only(rows, 'result') ?? {}), 'output')],
  [
    'collectEntries',
    (rows) =>
      rows.flatMap((row) => (Object.keys(row).length > 0 ? [only(Object.values(row), 'output')] : [])),
  ],
]);

/** `camunda:decisionRef`. The result goes to one variable, in the shape that `mapDecisionResult` names. */
export function readCamundaDecision(xml: XmlElement, reader: Reader): Processor {
  const key = reader.attribute(xml, 'vendor:decisionRef');
  const resultVariable = xml.attribute('vendor:resultVariable');
  const map = MAPPERS.get(xml.attribute('vendor:mapDecisionResult') ?? 'resultList');
  if (!map) reader.refuse(xml, `A decision's result is mapped as ${[...MAPPERS.keys()].join(', ')}.`);
  const binding = xml.attribute('vendor:decisionRefBinding') ?? 'latest';
  const version =
    binding === 'latest' || binding === 'deployment'
      ? binding
      : Number(xml.attribute('vendor:decisionRefVersion'));
  if (typeof version === 'number' && (binding !== 'version' || version !== (version | 0))) {
    reader.refuse(
      xml,
      'A decision is bound by latest, by deployment, or by version with a decisionRefVersion.',
    );
  }
  return {
    traits: { decisionKey: key?.constant ?? '*' },
    *enter(execution) {
      const { rows } = (yield* perform(execution, {
        kind: 'decision',
        key: key?.text(execution) ?? '',
        version,
      })) as Decided;
      if (execution.node.outputs.length > 0) execution.setLocal('decisionResult', rows);
      if (resultVariable) execution.setVariable(resultVariable, map?.(rows) ?? null);
      execution.complete();
    },
  };
}

const KEY = 'decisionTableReferenceKey';
const FIELDS = [KEY, 'decisionTaskThrowErrorOnNoHits', 'sameDeployment', 'fallbackToDefaultTenant'];

/** `flowable:type="dmn"`. One hit sets a variable for each output, and a list of hits is set under the decision's key. */
export function readFlowableDecision(xml: XmlElement, reader: Reader): Processor {
  const fields = readFields(xml, reader);
  for (const name of fields.keys())
    if (!FIELDS.includes(name)) reader.refuse(xml, `A decision task has no field "${name}".`);
  const keyField = xml.extensions('vendor:field').findLast((field) => field.attribute('name') === KEY);
  if (!keyField) reader.refuse(xml, `A decision task needs the field "${KEY}".`);
  const chosen = keyField?.attribute('expression') ?? keyField?.child('vendor:expression');
  const named = keyField?.attribute('stringValue') ?? keyField?.child('vendor:string')?.text;
  return {
    traits: { decisionKey: chosen ? '*' : named },
    *enter(execution) {
      const values = evaluateFields(fields, execution);
      const text = (name: string) => toText(values[name] ?? null);
      const reference: DecisionReference = {
        key: text(KEY),
        version: text('sameDeployment') === 'false' ? 'latest' : 'nearest',
      };
      const { rows, multiple } = (yield* perform(execution, { kind: 'decision', ...reference })) as Decided;
      if (rows.length === 0 && text('decisionTaskThrowErrorOnNoHits') === 'true') {
        throw new Error(`No rule of the decision "${reference.key}" matched.`);
      }
      const variables = multiple ? { [reference.key]: rows } : (rows[0] ?? {});
      for (const [name, value] of Object.entries(variables)) execution.setVariable(name, value);
      execution.complete();
    },
  };
}

function only<Item>(items: Item[], what: string): Item | null {
  if (items.length > 1)
    throw new Error(`Expected the decision to give one ${what}, but it gave ${items.length}.`);
  return items[0] ?? null;
}
