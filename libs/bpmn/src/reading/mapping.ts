import type { Scope } from '../expressions/library.js';
import type { Json, JsonObject } from '../json.js';
import type { Reader } from './reader.js';
import type { XmlElement } from './xml.js';

/** Names, each with the way to work out its value. */
export type Mapping = readonly (readonly [name: string, value: (scope: Scope) => Json])[];

/** The `inputParameter`s or `outputParameter`s of an element's `inputOutput`. */
export function readMapping(xml: XmlElement, direction: 'input' | 'output', reader: Reader): Mapping {
  const parameters = xml.extension('vendor:inputOutput')?.children(`vendor:${direction}Parameter`);
  return readMembers(parameters ?? [], 'name', reader);
}

function evaluateMapping(mapping: Mapping, scope: Scope): JsonObject {
  return Object.fromEntries(mapping.map(([name, value]) => [name, value(scope)]));
}

function readMembers(members: XmlElement[], nameAttribute: string, reader: Reader): Mapping {
  return members.map((member) => {
    const name = member.attribute(nameAttribute);
    if (!name) reader.refuse(member, `<${member.written}> needs a ${nameAttribute}.`);
    return [name ?? '', readValue(member, reader)];
  });
}

function readValue(xml: XmlElement, reader: Reader): (scope: Scope) => Json {
  const map = xml.child('vendor:map');
  if (map) {
    const members = readMembers(map.children('vendor:entry'), 'key', reader);
    return (scope) => evaluateMapping(members, scope);
  }
  const list = xml.child('vendor:list');
  if (list) {
    const items = list.children('vendor:value').map((item) => readValue(item, reader));
    return (scope) => items.map((item) => item(scope));
  }
  const expression = reader.expression(xml, xml.text || undefined);
  return (scope) => expression?.evaluate(scope) ?? null;
}
