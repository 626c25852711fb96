import { readCode } from '../code/read-code.js';
import type { Json } from '../json.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';
import type { Reader } from './reader.js';
import type { XmlElement } from './xml.js';

type Getter = (execution: Execution) => Steps<Json>;

/** Names, each with the way to work out its value. */
export type Mapping = readonly (readonly [name: string, value: Getter])[];

/** The `inputParameter`s or `outputParameter`s of an element's `inputOutput`. */
export function readMapping(xml: XmlElement, direction: 'input' | 'output', reader: Reader): Mapping {
  return readParameters(xml.extension('vendor:inputOutput'), direction, reader);
}

export function readParameters(
  inputOutput: XmlElement | undefined,
  direction: 'input' | 'output',
  reader: Reader,
): Mapping {
  return readMembers(inputOutput?.children(`vendor:${direction}Parameter`) ?? [], 'name', reader);
}

/** A scope's named data objects are its variables. One that was given a value at the start keeps it. */
export function readDataObjects(scope: XmlElement, reader: Reader): Mapping {
  return scope.children('dataObject').flatMap((xml) => {
    const [name, type = ''] = [xml.attribute('name'), xml.attribute('itemSubjectRef')];
    xml.attribute('isCollection');
    const text = xml.extension('vendor:value')?.text;
    let value: Json = text ?? null;
    try {
      if (text && /:(int|long|double|boolean|json)$/.test(type)) value = JSON.parse(text) as Json;
    } catch {
      reader.refuse(xml, `Its value is not of the type ${type}.`);
    }
    const initial = ({ token: { variables = {} } }: Execution) =>
      given(name && Object.hasOwn(variables, name) ? (variables[name] ?? null) : value);
    return name && (type || text) ? [[name, initial] as const] : [];
  });
}

function readMembers(members: XmlElement[], nameAttribute: string, reader: Reader): Mapping {
  return members.map((member) => {
    const name = member.attribute(nameAttribute);
    if (!name) reader.refuse(member, `<${member.written}> needs a ${nameAttribute}.`);
    return [name ?? '', readValue(member, reader)];
  });
}

/** A list's item may itself be the map or the list, and `itself` is then its name. */
function readValue(xml: XmlElement, reader: Reader, itself?: string): Getter {
  const [map, list] = ['vendor:map', 'vendor:list'].map((name) =>
    itself ? itself === name && xml : xml.child(name),
  );
  if (map) {
    const members = readMembers(map.children('vendor:entry'), 'key', reader);
    return function* (execution) {
      const entries: [string, Json][] = [];
      for (const [name, value] of members) entries.push([name, yield* value(execution)]);
      return Object.fromEntries(entries);
    };
  }
  if (list) {
    const items = list
      .children((name) => /^vendor:(value|list|map)$/.test(name))
      .map((item) => readValue(item, reader, item.name));
    return function* (execution) {
      const values = [];
      for (const item of items) values.push(yield* item(execution));
      return values;
    };
  }
  if (xml.child('vendor:script')) {
    const script = readCode(xml, reader);
    return (execution) => script?.run(execution) ?? given(null);
  }
  const expression = reader.expression(xml, xml.text || undefined);
  return (execution) => given(expression?.evaluate(execution) ?? null);
}

function* given(value: Json): Steps<Json> {
  yield* [];
  return value;
}
