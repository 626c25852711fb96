const BPMN = `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
    targetNamespace="urn:example">
  <process id="expenses" name="Expenses" isExecutable="true">
    <startEvent id="start" />
    <sequenceFlow id="toCheck" sourceRef="start" targetRef="check" />
    <userTask id="check" name="Check the claim" flowable:candidateGroups="lending" flowable:formKey="claim" />
    <sequenceFlow id="toEnd" sourceRef="check" targetRef="end" />
    <endEvent id="end" />
  </process>
</definitions>`;

const FORM = {
  id: 'claim',
  type: 'default',
  components: [
    { type: 'text', text: 'The claim is for **{{purpose}}**.' },
    {
      type: 'number',
      key: 'granted',
      label: 'Amount granted',
      serializeToString: true,
      validate: { required: true },
    },
  ],
};

/** A model that the console knows nothing about, and that has no diagram. */
export const EXPENSES_MODEL = [
  { name: 'expenses.bpmn', content: BPMN },
  { name: 'claim.form', content: JSON.stringify(FORM) },
];
