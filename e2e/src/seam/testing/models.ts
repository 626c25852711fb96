const NAMESPACES = `xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
  xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:countersign="urn:countersign:bpmn" targetNamespace="urn:test"`;

/** The account that the tests' models are granted. */
export const FUNDING = 'LOAN-FUNDING-EUR';

/** A model whose elements, given by id, follow each other from a start event. `more` adds flows of its own. */
export function modelFile(
  key: string,
  elements: Record<string, string>,
  more = '',
): { name: string; content: string } {
  const ids = ['start', ...Object.keys(elements)];
  const flows = ids
    .slice(1)
    .map((id, n) => `<sequenceFlow id="to-${id}" sourceRef="${ids[n] ?? ''}" targetRef="${id}"/>`);
  const process = `<startEvent id="start"/>${Object.values(elements).join('')}${flows.join('')}${more}`;
  return {
    name: `${key}.bpmn`,
    content: `<definitions ${NAMESPACES}><process id="${key}" isExecutable="true" flowable:candidateStarterGroups="lending">${process}</process></definitions>`,
  };
}

export const personsTask = (id: string): string =>
  `<userTask id="${id}" flowable:candidateGroups="compliance"/>`;

/** Pays one euro from the variable `from` to the variable `to`. */
export const SEND_PAYMENT = `
  <sendTask id="send" countersign:saga="payment"><extensionElements><camunda:inputOutput>
    <camunda:inputParameter name="debtorAccount">\${from}</camunda:inputParameter>
    <camunda:inputParameter name="creditorAccount">\${to}</camunda:inputParameter>
    <camunda:inputParameter name="creditorName">Harmless Supplies</camunda:inputParameter>
    <camunda:inputParameter name="amount"><camunda:map>
      <camunda:entry key="value">1.00</camunda:entry><camunda:entry key="currency">EUR</camunda:entry>
    </camunda:map></camunda:inputParameter>
  </camunda:inputOutput></extensionElements></sendTask>`;

export const RECEIVE = '<receiveTask id="receive"/>';
