import type { Expression } from '../expressions/expression.js';
import type { Scope } from '../expressions/library.js';
import { readPassing, type Passing } from '../reading/passing.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { TRANSIENT } from '../stepper/state.js';
import { readSchedule, type Turn } from './schedule.js';

export type EventKind = keyof typeof READERS | 'data';

/** What an event throws, or waits for. */
export interface EventDefinition {
  kind: EventKind;
  /** Its name or code, as written. An error or an escalation with none catches every code. */
  name?: string | undefined;
  /** Of a message or a signal, whose name may be an expression. */
  nameAt?: Expression | undefined;
  /** Which variables go with a throw, or are taken from what is caught. */
  passing?: Passing | undefined;
  /** A timer's first turn, unless it has none left. */
  schedule?: ((scope: Scope) => Turn | undefined) | undefined;
  condition?: Expression | undefined;
  /** Flowable's variable listener, which is a condition on a variable's having changed. */
  watches?: { look(scope: Scope): string | false; fires(before: unknown, now: unknown): boolean };
  /** A signal that stays within its process instance. */
  local?: boolean;
  /** A signal that is caught in jobs, or a compensation that is not waited for. */
  async?: boolean | undefined;
  message?: Expression | undefined;
  codeVariable?: string | undefined;
  messageVariable?: string | undefined;
  /** The type that those two get. */
  variableType?: string | undefined;
  /** How far a terminate event reaches, if beyond its own scope. */
  reach?: 'all' | 'multi-instance' | undefined;
}

type DefinitionReader = (xml: XmlElement, reader: Reader) => Omit<EventDefinition, 'kind'>;

const READERS = {
  timer: (xml, reader) => ({ schedule: readSchedule(xml, reader) }),
  message: (xml, reader) => readNamed(xml, 'message', reader),
  signal: (xml, reader) => ({
    ...readNamed(xml, 'signal', reader),
    local:
      reader.declared('signal', xml.attribute('signalRef'))?.attribute('vendor:scope') === 'processInstance',
    async: reader.flag(xml, 'vendor:async'),
  }),
  error: (xml, reader) => ({
    ...readCoded(xml, 'error', reader),
    codeVariable: xml.attribute('vendor:errorCodeVariable', 'vendor:errorVariableName'),
    messageVariable: xml.attribute('vendor:errorMessageVariable'),
    variableType: reader.flag(xml, 'vendor:errorVariableTransient', 'vendor:errorVariableLocalScope')
      ? TRANSIENT
      : undefined,
  }),
  escalation: (xml, reader) => ({
    ...readCoded(xml, 'escalation', reader),
    codeVariable: xml.attribute('vendor:escalationCodeVariable'),
  }),
  conditional(xml, reader) {
    // These only say when to look at the condition, and it is looked at after every change.
    xml.attribute('vendor:variableName', 'vendor:variableEvents');
    const condition = reader.expression(xml, xml.child('condition')?.text ?? '');
    if (condition?.constant !== undefined) reader.refuse(xml, 'It needs a condition, such as ${ready}.');
    return { condition };
  },
  link(xml) {
    xml.children((name) => name === 'source' || name === 'target');
    return { name: xml.attribute('name') ?? xml.parent?.attribute('name') };
  },
  terminate(xml, reader) {
    const [all, loop] = ['All', 'MultiInstance'].map((what) => reader.flag(xml, `vendor:terminate${what}`));
    return { reach: all ? 'all' : loop ? 'multi-instance' : undefined };
  },
  cancel: () => ({}),
  compensate: (xml, reader) => ({
    name: xml.attribute('activityRef'),
    async: reader.flag(xml, 'waitForCompletion') === false,
  }),
} satisfies Record<string, DefinitionReader>;

/** Reads the event's definition if it is of one of these kinds. Any other stays unread, and so is refused. */
export function readDefinition(
  event: XmlElement,
  kinds: readonly (keyof typeof READERS)[],
  reader: Reader,
): EventDefinition | undefined {
  for (const kind of kinds) {
    const xml = event.child(`${kind}EventDefinition`);
    if (!xml) continue;
    const carries =
      kind === 'signal' || kind === 'message' || (kind === 'error' && event.name !== 'endEvent');
    // Flowable writes what a throw passes as `out`, and Camunda as `in` on the definition.
    const direction = /^(end|intermediateThrow)Event$/.test(event.name) ? 'out' : 'in';
    const passing = carries
      ? (readPassing(event, direction, reader) ?? readPassing(xml, 'in', reader))
      : undefined;
    return { kind, passing, ...(READERS[kind] as DefinitionReader)(xml, reader) };
  }
  const listener = kinds.includes('conditional') && event.extension('vendor:variableListenerEventDefinition');
  return listener ? { kind: 'conditional', watches: readVariableListener(listener, reader) } : undefined;
}

function readVariableListener(xml: XmlElement, reader: Reader): EventDefinition['watches'] {
  const name = xml.attribute('variableName') ?? '';
  const change = xml.attribute('variableChangeType') ?? 'all';
  if (!name || !['all', 'create', 'update', 'createupdate'].includes(change))
    reader.refuse(
      xml,
      'It needs a variableName, and a variableChangeType of all, create, update or createupdate.',
    );
  return {
    look: (scope) => scope.variable(name) !== undefined && JSON.stringify(scope.variable(name)),
    fires: (before, now) =>
      before !== now &&
      (change === 'all' || (now !== false && change.includes(before === false ? 'create' : 'update'))),
  };
}

export function readNamed(
  xml: XmlElement,
  what: 'message' | 'signal',
  reader: Reader,
): Pick<EventDefinition, 'name' | 'nameAt'> {
  const reference = xml.attribute(`${what}Ref`);
  const declared = reader.declared(what, reference)?.attribute('name');
  const name = xml.attribute(`vendor:${what}Expression`, `vendor:${what}Name`) ?? declared ?? reference;
  return { name, nameAt: reader.expression(xml, name) };
}

/** As in Flowable, a reference to nothing is itself the code. */
function readCoded(xml: XmlElement, what: 'error' | 'escalation', reader: Reader) {
  const reference = xml.attribute(`${what}Ref`);
  const declared = reader.declared(what, reference);
  const message = declared && reader.attribute(declared, 'vendor:errorMessage');
  return { name: declared ? declared.attribute(`${what}Code`) : reference, message };
}
