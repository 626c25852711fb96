import { readNamed, readScript, type Action } from '../code/read-code.js';
import type { TaskTraits } from '../code/traits.js';
import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { readCamundaDecision, readFlowableDecision } from './decision-task.js';
import { readHttpTask } from './http-task.js';
import { parsePriority } from './user-task.js';

const TYPES = new Map([
  ['http', readHttpTask],
  ['dmn', readFlowableDecision],
  ['external', readExternalTask],
  ['external-worker', readExternalTask],
]);

/** A service, send or business-rule task: all three may be implemented in any of these ways. */
export function readServiceTask(xml: XmlElement, reader: Reader): Processor {
  const type = xml.attribute('vendor:type');
  const read = xml.attribute('vendor:decisionRef') ? readCamundaDecision : TYPES.get(type ?? '');
  if (read) return withEffect(read(xml, reader), xml, reader);
  if (type) {
    reader.refuse(xml, `The types of task are ${[...TYPES.keys()].join(', ')}, and not "${type}".`);
    return {};
  }
  const action = readNamed(xml, 'vendor:', reader);
  if (!action)
    return {
      check: () => ['It needs a class, a delegateExpression, an expression, a type or a decisionRef.'],
    };
  const traits = { handler: action.handler, idempotencyKey: action.handler !== undefined };
  return withEffect(running(action, traits, xml, reader), xml, reader);
}

export function readScriptTask(xml: XmlElement, reader: Reader): Processor {
  if (reader.flag(xml, 'vendor:autoStoreVariables')) {
    reader.refuse(xml, 'A script keeps a variable by execution.setVariable, and not by autoStoreVariables.');
  }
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
  return {
    traits,
    *enter(execution) {
      const result = yield* action.run(execution);
      if (resultVariable && local) execution.parent?.setLocal(resultVariable, result);
      else if (resultVariable) execution.setVariable(resultVariable, result);
      execution.complete();
    },
  };
}

/** Waits until a worker has taken its job and finished it. */
function readExternalTask(xml: XmlElement, reader: Reader): Processor {
  const topic = reader.attribute(xml, 'vendor:topic');
  const priority = reader.attribute(xml, 'vendor:taskPriority');
  reader.tryConstant(xml, priority, parsePriority);
  if (!topic) reader.refuse(xml, 'An external task needs a topic.');
  return {
    traits: { topic: topic?.source, idempotencyKey: true },
    enter(execution) {
      const name = topic?.text(execution) ?? '';
      if (!name || name.length > 255) throw new Error('A topic has from 1 to 255 characters.');
      execution.addJob({
        kind: 'external',
        topic: name,
        priority: parsePriority(priority?.text(execution) ?? '0'),
        elementId: execution.node.id,
        dueAt: execution.now,
      });
    },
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
