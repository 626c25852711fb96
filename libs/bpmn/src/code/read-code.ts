import type { Json } from '../json.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';

/** Code that a model names or holds. */
export interface Action {
  run(execution: Execution): Steps<Json>;
  /** The handler that it calls, which must be registered. */
  handler?: string;
}

/** The `class`, `delegateExpression`, `expression` or `<script>` of a listener or a mapping's parameter. */
export function readCode(xml: XmlElement, reader: Reader): Action | undefined {
  const expression = reader.attribute(xml, 'expression');
  return (
    expression && {
      *run(execution) {
        yield* [];
        return expression.evaluate(execution);
      },
    }
  );
}
