import { readScript } from '../code/read-code.js';
import { mismatch } from '../expressions/values.js';
import type { Steps } from '../stepper/effects.js';
import type { Execution } from '../stepper/execution.js';
import type { Reader } from './reader.js';
import type { XmlElement } from './xml.js';

export interface Condition {
  holds(execution: Execution): Steps<boolean>;
  /** The handler that it calls, if its language is left to one. */
  handler?: string | undefined;
}

/** A flow's condition: JUEL, or a script in its `language`. While skipping is on, a `skipExpression` stands in for it. */
export function readCondition(flow: XmlElement, reader: Reader): Condition | undefined {
  const xml = flow.child('conditionExpression');
  const skip = reader.attribute(flow, 'vendor:skipExpression');
  if (!xml?.text && !skip) return undefined;
  const language = xml?.attribute('language') ?? 'juel';
  // A URI names a language of the specification's, such as XPath, and tools write one even over JUEL.
  const isJuel = language === 'juel' || language.includes(':');
  if (xml?.text && isJuel && !/[$#]\{/.test(xml.text)) {
    reader.refuse(xml, 'A condition is an expression, such as ${approved}.');
  }
  const aside = { key: `if ${flow.line}` };
  const test = xml?.text ? readScript(xml, isJuel ? 'juel' : language, xml.text, reader, aside) : undefined;
  return {
    handler: test?.handler,
    *holds(execution) {
      if (skip && isSkippingOn(execution)) return skip.holds(execution);
      const value = test ? yield* test.run(execution) : true;
      if (typeof value !== 'boolean')
        throw mismatch(`${xml?.text.slice(0, 200) ?? ''} to be true or false`, value);
      return value;
    },
  };
}

export function isSkippingOn(execution: Execution): boolean {
  return ['FLOWABLE', 'ACTIVITI'].some(
    (vendor) => execution.variable(`_${vendor}_SKIP_EXPRESSION_ENABLED`) === true,
  );
}
