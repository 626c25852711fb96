import type { Scope } from '../expressions/library.js';
import type { JsonObject } from '../json.js';
import { TRANSIENT, type Variable } from '../stepper/state.js';
import type { Reader } from './reader.js';
import type { XmlElement } from './xml.js';

export interface Source extends Scope {
  variables(): JsonObject;
  variableType(name: string): string | undefined;
}

/** Picks the variables that go from one process to another. */
export type Passing = (from: Source) => Variable[];

/** The `<in>` or `<out>` of a call activity or an event. As in Flowable, a source that is not set passes null. */
export function readPassing(owner: XmlElement, tag: string, reader: Reader): Passing | undefined {
  const parts = owner.extensions(`vendor:${tag}`).flatMap((xml): Passing | [] => {
    const transient = reader.flag(xml, 'transient') ? TRANSIENT : undefined;
    const copy = (from: Source, source: string, name = source) => {
      const type = from.variableType(source);
      return {
        name,
        value: from.variable(source) ?? null,
        type: transient ?? (type === TRANSIENT ? undefined : type),
      };
    };
    const onlyLocal = reader.flag(xml, 'local');
    if (xml.attribute('variables') === 'all') {
      return (from) =>
        Object.keys(from.variables())
          .filter((name) => !onlyLocal || from.localVariable?.(name) !== undefined)
          .map((name) => copy(from, name));
    }
    const [source, target] = [xml.attribute('source'), xml.attribute('target')];
    const expression = reader.expression(
      xml,
      xml.attribute('sourceExpression') ?? (source?.includes('{') ? source : undefined),
    );
    if (target && expression)
      return (from) => [{ name: target, value: expression.evaluate(from), type: transient }];
    if (target && source) return (from) => [copy(from, source, target)];
    if (owner.name !== 'callActivity' || !xml.attribute('businessKey')) {
      reader.refuse(xml, `<${xml.written}> needs a source and a target.`);
    }
    return [];
  });
  return parts.length > 0 ? (from) => parts.flatMap((part) => part(from)) : undefined;
}
