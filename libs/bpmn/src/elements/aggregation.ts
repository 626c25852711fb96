import type { Json, JsonObject } from '../json.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';
import { TRANSIENT } from '../stepper/state.js';

/** Gathers variables from each completed instance of a multi-instance into a list of objects. */
export interface Aggregation {
  /** Makes the gathered variables the instance's own, so that instances do not overwrite each other's. */
  begin(instance: Execution): void;
  gather(body: Execution, instance: Execution): void;
  /** Sets the lists, in the order of the instances. */
  publish(body: Execution): void;
}

export function readAggregation(loop: XmlElement, reader: Reader): Aggregation | undefined {
  const lists = loop.extensions('vendor:variableAggregation').map((xml) => {
    const target = reader.attribute(xml, 'target', 'targetExpression');
    const type = reader.flag(xml, 'storeAsTransientVariable') ? TRANSIENT : undefined;
    const overview = reader.flag(xml, 'createOverviewVariable') ?? false;
    if (!target) reader.refuse(xml, 'A variableAggregation needs a target.');
    const members = xml
      .children((name) => name === 'variable' || name === 'vendor:variable')
      .map((member) => {
        const source = member.attribute('source');
        const expression = reader.attribute(member, 'sourceExpression');
        const name = member.attribute('target') ?? source;
        if (!name || !(source ?? expression))
          reader.refuse(member, 'It needs a source, or a sourceExpression and a target.');
        const valueIn = (instance: Execution): Json =>
          expression?.evaluate(instance) ?? instance.variable(source ?? '') ?? null;
        return { source, name: name ?? '', valueIn };
      });
    return { target, type, overview, members };
  });
  if (lists.length === 0) return undefined;

  /** An overview is the list so far. */
  function publish(body: Execution, soFar: boolean): void {
    const gathered = (body.token.loop?.gathered ?? []).toSorted((a, b) => a.index - b.index);
    for (const [position, { target, type, overview }] of lists.entries()) {
      if (soFar && !overview) continue;
      const list = gathered.map(({ values }) => values[position] ?? null);
      body.setVariable(target?.text(body) ?? '', list, type);
    }
  }

  return {
    begin(instance) {
      for (const { source } of lists.flatMap(({ members }) => members)) {
        if (source) instance.setLocal(source, instance.variable(source) ?? null);
      }
    },
    gather(body, instance) {
      const values = lists.map(({ members }): JsonObject =>
        members.length > 0
          ? Object.fromEntries(members.map(({ name, valueIn }) => [name, valueIn(instance)]))
          : Object.fromEntries(
              Object.entries(instance.token.variables ?? {}).filter(([name]) => name !== 'loopCounter'),
            ),
      );
      const { loop } = body.token;
      if (loop) (loop.gathered ??= []).push({ index: instance.token.loopIndex ?? 0, values });
      if (lists.some(({ overview }) => overview)) publish(body, true);
    },
    publish: (body) => publish(body, false),
  };
}
