import { LIMITS } from '../limits.js';
import type { Processor } from '../model.js';
import { readPassing } from '../reading/passing.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { addProcess } from '../stepper/commands.js';
import type { DefinitionWanted } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';

/** The called process is part of its caller's tree of tokens: one lock, one transaction, one audit chain. */
export function readCallActivity(xml: XmlElement, reader: Reader): Processor {
  const key = reader.attribute(xml, 'calledElement');
  const version = readBinding(xml, reader);
  const by = xml.attribute('vendor:calledElementType') ?? 'key';
  if (by !== 'key' && by !== 'id') reader.refuse(xml, 'A calledElementType is key or id.');
  // A definition's id begins with its key and its version.
  const split = (text: string) => (by === 'id' ? text.split(':') : [text]);
  const [inward, outward] = [readPassing(xml, 'in', reader), readPassing(xml, 'out', reader)];
  const inherits = reader.flag(xml, 'vendor:inheritVariables');
  const inheritsKey = reader.flag(xml, 'vendor:inheritBusinessKey');
  const outIsLocal = reader.flag(xml, 'vendor:useLocalScopeForOutParameters');
  const name = reader.attribute(xml, 'vendor:processInstanceName');
  const idVariable = reader.attribute(xml, 'vendor:idVariableName');
  const keyGivers = [xml, ...xml.extensions('vendor:in')];
  const [businessKey] = keyGivers.flatMap(
    (at) => reader.attribute(at, 'vendor:businessKey', 'businessKey') ?? [],
  );

  return {
    traits: { calls: key?.constant === undefined ? key?.source : split(key.constant)[0] },
    *enter(execution) {
      if (callDepth(execution) >= LIMITS.callDepth)
        throw new Error(`Calls may nest ${LIMITS.callDepth} deep.`);
      let definitionId = '';
      const [calledKey = '', number] = split(key?.text(execution) ?? '');
      yield {
        type: 'load-definition',
        callerId: execution.process.definitionId,
        key: calledKey,
        version: number === undefined ? version(execution) : parseVersion(number),
        found: (id) => (definitionId = id),
      };
      const instanceId = execution.run.context.newId();
      const inherited = Object.entries(inherits ? execution.variables() : {}).map(([name, value]) => ({
        name,
        value,
        type: execution.variableType(name),
      }));
      const start = {
        instanceId,
        definitionId,
        causeKey: execution.passKey,
        businessKey: businessKey?.text(execution) || (inheritsKey ? execution.process.businessKey : null),
        name: name?.text(execution),
        startedBy: execution.actor,
        variables: [...inherited, ...(inward?.(execution) ?? [])],
      };
      if (idVariable) execution.setVariable(idVariable.text(execution), instanceId);
      addProcess(execution.run, start, execution);
    },
    childEnded(execution, called) {
      // Local means the branch that goes on from here, which is the scope around it unless it is one of many.
      const local = execution.token.loopIndex === undefined ? execution.parent : execution;
      for (const { name, value, type } of outward?.(called) ?? []) {
        if (outIsLocal) local?.setLocal(name, value, type);
        else execution.setVariable(name, value, type);
      }
    },
    check: () => (key ? [] : ['It needs a calledElement.']),
  };
}

function readBinding(xml: XmlElement, reader: Reader): (execution: Execution) => DefinitionWanted['version'] {
  const binding = xml.attribute('vendor:calledElementBinding') ?? 'latest';
  const together = reader.flag(xml, 'vendor:sameDeployment') === true || binding === 'deployment';
  const number = reader.attribute(xml, 'vendor:calledElementVersion');
  if (!['latest', 'deployment', 'version'].includes(binding) || (binding === 'version' && !number)) {
    reader.refuse(xml, 'Its binding is latest, deployment, or version with a calledElementVersion.');
  }
  return (execution) => {
    if (binding !== 'version') return together ? 'same-deployment' : 'latest';
    return parseVersion(number?.text(execution) ?? '');
  };
}

function parseVersion(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new Error('A version is a whole number.');
  return Number(text);
}

function callDepth({ scopes }: Execution): number {
  const caller = scopes.at(-1)?.parent;
  return caller ? callDepth(caller) + 1 : 0;
}
