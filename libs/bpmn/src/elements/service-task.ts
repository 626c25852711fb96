import { BpmnError } from '@countersign/handlers';
import { readImplementation, readScript, type Action } from '../code/read-code.js';
import type { TaskTraits } from '../code/traits.js';
import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { TRANSIENT } from '../stepper/state.js';
import { readConnector } from './connector.js';
import { readCamundaDecision, readFlowableDecision } from './decision-task.js';
import { readExternalTask } from './external-task.js';
import { readHttpTask } from './http-task.js';
import { readMailTask } from './mail-task.js';

const TYPES = new Map([
  ['http', readHttpTask],
  ['mail', readMailTask],
  ['dmn', readFlowableDecision],
  ['external', readExternalTask],
  ['external-worker', readExternalTask],
]);

/** A service, send or business-rule task: all three may be implemented in any of these ways. */
export function readServiceTask(xml: XmlElement, reader: Reader): Processor {
  const type = xml.attribute('vendor:type');
  const read = xml.attribute('vendor:decisionRef') ? readCamundaDecision : TYPES.get(type ?? '');
  const connector = xml.extension('vendor:connector');
  if (connector) return withEffect(readConnector(connector, reader), xml, reader);
  if (read) return withEffect(read(xml, reader), xml, reader);
  if (type) {
    reader.refuse(xml, `The types of task are ${[...TYPES.keys()].join(', ')}, and not "${type}".`);
    return {};
  }
  const action = readImplementation(xml, 'vendor:', reader);
  if (!action)
    return {
      check: () => ['It needs a class, a delegateExpression, an expression, a type or a decisionRef.'],
    };
  const traits = { handler: action.handler, idempotencyKey: action.handler !== undefined };
  return withEffect(running(action, traits, xml, reader), xml, reader);
}

export function readScriptTask(xml: XmlElement, reader: Reader): Processor {
  const action = readScript(xml, xml.attribute('scriptFormat'), xml.child('script')?.text ?? '', reader);
  const { handler, script } = action;
  const traits = {
    handler,
    script,
    idempotencyKey:
      script === undefined ? handler !== undefined : withoutComments(script).includes('idempotencyKey'),
  };
  return withEffect(running(action, traits, xml, reader), xml, reader);
}

function running(action: Action, traits: TaskTraits, xml: XmlElement, reader: Reader): Processor {
  const resultVariable = xml.attribute('vendor:resultVariable', 'vendor:resultVariableName');
  const local = reader.flag(xml, 'vendor:useLocalScopeForResultVariable');
  const type = reader.flag(xml, 'vendor:storeResultVariableAsTransient') ? TRANSIENT : undefined;
  const triggerable = reader.flag(xml, 'vendor:triggerable') ?? false;
  const mapped = readMappedExceptions(xml, reader);
  return {
    traits: { ...traits, triggerable },
    *enter(execution) {
      let result;
      try {
        result = yield* action.run(execution);
      } catch (error) {
        throw mapped(error);
      }
      if (resultVariable && local) execution.parent?.setLocal(resultVariable, result, type);
      else if (resultVariable) execution.setVariable(resultVariable, result, type);
      if (!triggerable) execution.complete();
    },
  };
}

/** `flowable:mapException` turns a failure into a BPMN error, by the `name` of what was thrown, or else whatever it is. */
function readMappedExceptions(xml: XmlElement, reader: Reader): (error: unknown) => unknown {
  const mappings = xml.extensions('vendor:mapException').map((mapping) => {
    const code = mapping.attribute('errorCode');
    if (!code) reader.refuse(mapping, 'A mapException needs an errorCode.');
    return { code: code ?? '', name: mapping.text, orKin: reader.flag(mapping, 'includeChildExceptions') };
  });
  return (error) => {
    if (!(error instanceof Error) || error instanceof BpmnError) return error;
    const mapping =
      mappings.find(({ name }) => [name, name.split('.').at(-1)].includes(error.name)) ??
      mappings.find(({ name, orKin }) => !name || (orKin && /^java\.lang\.(Runtime)?Exception$/.test(name)));
    return mapping ? new BpmnError(mapping.code, error.message) : error;
  };
}

function withEffect(processor: Processor, xml: XmlElement, reader: Reader): Processor {
  const effect = xml.attribute('countersign:effect');
  if (effect && effect !== 'external') reader.refuse(xml, 'The only kind of effect is "external".');
  return effect ? { ...processor, traits: { ...processor.traits, external: true } } : processor;
}

/** Strings are matched so that the `//` of an address begins no comment. Each may end unclosed, which keeps this linear. */
function withoutComments(script: string): string {
  return script.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1?|\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gs, (match, quote) =>
    quote ? match : ' ',
  );
}
