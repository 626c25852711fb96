/** A BPMN file with one process. A part is XML, or a path such as `start -> check -[amount > 5]-> end`. */
export function diagram(key: string, ...parts: string[]): string {
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:flowable="http://flowable.org/bpmn" xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:countersign="urn:countersign:bpmn">
<process id="${key}"><startEvent id="start"/>
${parts.map((part) => (part.startsWith('<') ? part : flows(part))).join('\n')}
</process></definitions>`;
}

/** Each flow's id is `source-target`. */
export function flows(path: string): string {
  const [first = '', ...rest] = path.split(/ -(?:\[(.+?)\]-)?> /) as (string | undefined)[];
  let xml = '';
  for (let index = 0, source = first; index < rest.length; index += 2) {
    const [test, target = ''] = [rest[index], rest[index + 1]];
    const condition = test ? `<conditionExpression><![CDATA[\${${test}}]]></conditionExpression>` : '';
    xml += `<sequenceFlow id="${source}-${target}" sourceRef="${source}" targetRef="${target}">${condition}</sequenceFlow>`;
    source = target;
  }
  return xml;
}

export function userTasks(...ids: string[]): string {
  return ids.map((id) => `<userTask id="${id}" flowable:candidateGroups="compliance"/>`).join('');
}

export function timer(kind: 'timeDate' | 'timeDuration' | 'timeCycle', value: string): string {
  return `<timerEventDefinition><${kind}>${value}</${kind}></timerEventDefinition>`;
}
