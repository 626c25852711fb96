import type { Kind, ModelFile } from '../catalogue.js';

/** The least of each kind that deploys. A key is letters, digits, dots and dashes, so it needs no escaping. */
export const NEW_FILES: Record<Kind, (key: string) => ModelFile> = {
  process: (key) => ({
    kind: 'process',
    name: `${key}.bpmn`,
    text: `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="definitions" targetNamespace="urn:countersign:models">
  <process id="${key}" isExecutable="true">
    <startEvent id="start" />
    <userTask id="task" name="Do the work" />
    <endEvent id="end" />
    <sequenceFlow id="start-to-task" sourceRef="start" targetRef="task" />
    <sequenceFlow id="task-to-end" sourceRef="task" targetRef="end" />
  </process>
</definitions>
`,
  }),
  decision: (key) => ({
    kind: 'decision',
    name: `${key}.dmn`,
    text: `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="definitions" name="${key}" namespace="urn:countersign:models">
  <decision id="${key}" name="${key}">
    <decisionTable id="${key}-table" hitPolicy="FIRST">
      <input id="${key}-input" label="Amount">
        <inputExpression id="${key}-input-value" typeRef="number"><text>amount</text></inputExpression>
      </input>
      <output id="${key}-output" label="Result" name="result" typeRef="string" />
    </decisionTable>
  </decision>
</definitions>
`,
  }),
  form: (key) => ({
    kind: 'form',
    name: `${key}.form`,
    text: JSON.stringify({ id: key, type: 'default', components: [] }, null, 2),
  }),
  'record-type': (key) => ({
    kind: 'record-type',
    name: `${key}.schema.json`,
    text: JSON.stringify({ type: 'object', properties: {} }, null, 2),
  }),
};

export function kindOf(fileName: string): Kind {
  if (/\.form$/i.test(fileName)) return 'form';
  if (/\.json$/i.test(fileName)) return 'record-type';
  return /\.dmn(\d*\.xml)?$/i.test(fileName) ? 'decision' : 'process';
}
