import { readDefinition, type EventDefinition } from '../events/definition.js';
import { arm } from '../events/waiting.js';
import { readInlineForm } from '../forms/inline-form.js';
import type { FlowNode, Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';

// The events that catch. What follows when one happens is in `events/catching.ts`.

const AWAITED = ['timer', 'message', 'signal'] as const;
const RAISED_INSIDE = ['conditional', 'error', 'escalation', 'compensate'] as const;

export function readStartEvent(xml: XmlElement, reader: Reader): Processor {
  const inProcess = xml.parent?.name === 'process';
  const inEventSubProcess = xml.parent?.attribute('triggeredByEvent') === 'true';
  const kinds = inProcess ? AWAITED : inEventSubProcess ? [...AWAITED, ...RAISED_INSIDE] : [];
  const event = readDefinition(xml, kinds, reader) ?? (inProcess ? readDataTrigger(xml, reader) : undefined);
  xml.attribute('vendor:formRefBinding', 'vendor:sameDeployment');
  return {
    event,
    interrupts: (reader.flag(xml, 'isInterrupting') ?? true) || event?.kind === 'error',
    traits: {
      formKey: xml.attribute('vendor:formKey', 'vendor:formRef'),
      initiatorVariable: xml.attribute('vendor:initiator'),
      ...readInlineForm(xml, reader),
    },
    check(node) {
      if (inProcess && event?.nameAt && event.nameAt.constant === undefined) {
        return ['What starts a process cannot be named by an expression.'];
      }
      return event || inEventSubProcess ? checkAwaits(node) : [];
    },
  };
}

export function readCatchEvent(xml: XmlElement, reader: Reader): Processor {
  const event = readDefinition(xml, [...AWAITED, 'conditional', 'link'], reader);
  return {
    event,
    enter(execution) {
      if (execution.token.caught || event?.kind === 'link') execution.complete();
      else arm(execution, execution.node);
    },
    check: checkAwaits,
  };
}

export function readBoundaryEvent(xml: XmlElement, reader: Reader): Processor {
  const event = readDefinition(xml, [...AWAITED, ...RAISED_INSIDE, 'cancel'], reader);
  const always = event?.kind === 'error' || event?.kind === 'cancel';
  return {
    event,
    interrupts: (reader.flag(xml, 'cancelActivity') ?? true) || always,
    check(node) {
      if (event?.kind === 'cancel' && node.attachedTo?.type !== 'transaction') {
        return ['A cancel event belongs on a transaction.'];
      }
      if (event?.kind === 'compensate' && !node.attachedTo?.compensator) {
        return ['It needs an association to an activity that isForCompensation.'];
      }
      return checkAwaits(node);
    },
  };
}

function checkAwaits({ event }: FlowNode): string[] {
  if (!event) return ['It has nothing to wait for.'];
  const nameless = (event.kind === 'message' || event.kind === 'signal') && !event.name;
  return nameless ? [`It does not say which ${event.kind} it waits for.`] : [];
}

function readDataTrigger(xml: XmlElement, reader: Reader): EventDefinition | undefined {
  const name = xml.attribute('countersign:onData');
  if (name && !/^[^\s:]{1,200}:(add|update|remove)$/.test(name)) {
    reader.refuse(xml, 'Expected a type and add, update or remove, such as Invoice:add.');
  }
  return name ? { kind: 'data', name } : undefined;
}
