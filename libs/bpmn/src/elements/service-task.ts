import type { Json } from '../json.js';
import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Execution } from '../stepper/execution.js';

/** Calls the handler that `class` or `delegateExpression` names, or evaluates an `expression`. */
export function readServiceTask(xml: XmlElement, reader: Reader): Processor {
  const resultVariable = xml.attribute('vendor:resultVariable', 'vendor:resultVariableName');
  const finish = (execution: Execution, result: Json) => {
    if (resultVariable) execution.setVariable(resultVariable, result);
    execution.complete();
  };
  if ((xml.attribute('countersign:effect') ?? 'external') !== 'external') {
    reader.refuse(xml, 'The only kind of effect is "external".');
  }

  const named = xml.attribute('vendor:class') ?? xml.attribute('vendor:delegateExpression');
  if (!named) {
    const expression = reader.attribute(xml, 'vendor:expression');
    return {
      enter(execution) {
        finish(execution, expression?.evaluate(execution) ?? null);
      },
      check: () => (expression ? [] : ['It needs a class, a delegateExpression or an expression.']),
    };
  }

  const handler = named.replace(/^[$#]\{\s*(\S+?)\s*\}$/, '$1');
  return {
    traits: { handler },
    *enter(execution) {
      const { instanceId, businessKey } = execution.process;
      const result = yield {
        type: 'call-handler',
        handler,
        instanceId,
        businessKey,
        elementId: execution.node.id,
        idempotencyKey: execution.passKey,
        variables: execution.variables(),
      };
      for (const [name, value] of Object.entries(result?.variables ?? {})) execution.setVariable(name, value);
      finish(execution, result?.value ?? null);
    },
  };
}
