import type { Json, JsonObject } from '../json.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';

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
    const target = xml.attribute('target');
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
    return { target: target ?? '', members };
  });
  if (lists.length === 0) return undefined;

  return {
    begin(instance) {
      for (const { source } of lists.flatMap(({ members }) => members)) {
        if (source) instance.setLocal(source, instance.variable(source) ?? null);
      }
    },
    gather({ token: { loop: state } }, instance) {
      const values = lists.map(({ members }): JsonObject =>
        Object.fromEntries(members.map(({ name, valueIn }) => [name, valueIn(instance)])),
      );
      if (state) (state.gathered ??= []).push({ index: instance.token.loopIndex ?? 0, values });
    },
    publish(body) {
      const gathered = (body.token.loop?.gathered ?? []).toSorted((a, b) => a.index - b.index);
      for (const [position, { target }] of lists.entries()) {
        body.setVariable(
          target,
          gathered.map(({ values }) => values[position] ?? null),
        );
      }
    },
  };
}
