const BRANCHES = {
  check: '<userTask id="check" flowable:candidateGroups="clerks,seniors" />',
  fill: '<userTask id="fill" flowable:candidateGroups="clerks" flowable:formKey="tried" />',
  far: '<serviceTask id="far" flowable:type="external-worker" flowable:topic="far" />',
  told: '<intermediateCatchEvent id="told"><messageEventDefinition messageRef="go" /></intermediateCatchEvent>',
  later:
    '<intermediateCatchEvent id="later"><timerEventDefinition><timeDuration>P1D</timeDuration></timerEventDefinition></intermediateCatchEvent>',
};

const branches = Object.entries(BRANCHES).map(
  ([id, element]) => `<sequenceFlow id="to-${id}" sourceRef="fork" targetRef="${id}" />${element}`,
);

const BPMN = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
    targetNamespace="urn:example">
  <message id="go" name="go" />
  <process id="tried" isExecutable="true" flowable:candidateStarterGroups="clerks">
    <startEvent id="start" flowable:formKey="tried" />
    <sequenceFlow id="to-fork" sourceRef="start" targetRef="fork" />
    <parallelGateway id="fork" />
    <boundaryEvent id="declined" attachedToRef="far"><errorEventDefinition /></boundaryEvent>
    ${branches.join('\n')}
  </process>
</definitions>`;

const FORM = {
  id: 'tried',
  type: 'default',
  components: [{ type: 'textfield', key: 'remark', label: 'Remark' }],
};

/** An ordinary model, whose instance waits for one of everything. */
export const TRIED_MODEL = [
  { name: 'tried.bpmn', content: BPMN },
  { name: 'tried.form', content: JSON.stringify(FORM) },
];
