/** A process of one element, whose id is `step`. */
export const model = (key: string, step: string) => ({
  name: `${key}.bpmn`,
  content: `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn" targetNamespace="urn:example">
  <process id="${key}" isExecutable="true"><startEvent id="start" /><sequenceFlow id="on" sourceRef="start" targetRef="step" />${step}</process>
</definitions>`,
});

export const ERRAND = model(
  'errand',
  '<userTask id="step" name="Look into it" flowable:candidateGroups="compliance" />',
);

export const MODELS = [
  ERRAND,
  model(
    'note',
    `<scriptTask id="step" scriptFormat="javascript"><script>data.add('Note', { text: 'Seen' })</script></scriptTask>`,
  ),
];
