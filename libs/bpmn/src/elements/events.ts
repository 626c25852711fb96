import type { Processor } from '../model.js';
import type { Reader } from '../reading/reader.js';
import type { XmlElement } from '../reading/xml.js';
import { cancel } from '../stepper/lifecycle.js';
import { readTimer, repeatTimer } from './timer.js';

export function readStartEvent(xml: XmlElement): Processor {
  return {
    traits: {
      formKey: xml.attribute('vendor:formKey', 'vendor:formRef'),
      initiatorVariable: xml.attribute('vendor:initiator'),
    },
  };
}

export function readEndEvent(xml: XmlElement): Processor {
  if (!xml.child('terminateEventDefinition')) return {};
  return {
    enter(execution) {
      for (const sibling of execution.parent?.children ?? []) {
        if (sibling.id !== execution.id) cancel(sibling, `The process ended at "${execution.node.id}".`);
      }
      execution.complete();
    },
  };
}

export function readCatchEvent(xml: XmlElement, reader: Reader): Processor {
  const setTimer = readTimer(xml, reader);
  return {
    enter(execution) {
      setTimer?.(execution, execution.node);
    },
    timerFired: (execution) => execution.complete(),
    check: () => (setTimer ? [] : ['It has nothing to wait for.']),
  };
}

export function readBoundaryEvent(xml: XmlElement, reader: Reader): Processor {
  const interrupts = reader.flag(xml, 'cancelActivity') ?? true;
  const setTimer = readTimer(xml, reader);
  return {
    arm: setTimer,
    timerFired(host, event, job) {
      host.parent?.spawn(event);
      if (interrupts) cancel(host, `The timer "${event.name ?? event.id}" fell due.`);
      else repeatTimer(host, job);
    },
    check: () => (setTimer ? [] : ['It has nothing to wait for.']),
  };
}
