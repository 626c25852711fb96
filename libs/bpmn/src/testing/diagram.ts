/** A BPMN file with one process. A part is XML, or a path such as `start -> check -[amount > 5]-> end`. */
export function diagram(key: string, ...parts: string[]): string {
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:flowable="http://flowable.org/bpmn" xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:countersign="urn:countersign:bpmn">
<process id="${key}"><startEvent id="start"/>
${xmlOf(parts)}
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

/** An event's definition. `reference` is a message's or a signal's name, or an error's or an escalation's code. */
export function event(kind: string, reference?: string, attributes = ''): string {
  return `<${kind}EventDefinition ${reference ? `${kind}Ref="${reference}"` : ''} ${attributes}/>`;
}

export function boundary(id: string, on: string, definition: string, interrupts = true): string {
  return `<boundaryEvent id="${id}" attachedToRef="${on}" cancelActivity="${interrupts}">${definition}</boundaryEvent>`;
}

/** Its start event is `${id}In`. Parts are as for `diagram`. */
export function subProcess(id: string, ...parts: string[]): string {
  return `<subProcess id="${id}"><startEvent id="${id}In"/>${xmlOf(parts)}</subProcess>`;
}

export function eventSubProcess(
  id: string,
  definition: string,
  interrupts: boolean,
  ...parts: string[]
): string {
  const start = `<startEvent id="${id}In" isInterrupting="${interrupts}">${definition}</startEvent>`;
  return `<subProcess id="${id}" triggeredByEvent="true">${start}${xmlOf(parts)}</subProcess>`;
}

export function multiInstance(count: number, sequential = false, enough?: string): string {
  const condition = enough ? `<completionCondition><![CDATA[\${${enough}}]]></completionCondition>` : '';
  return `<multiInstanceLoopCharacteristics isSequential="${sequential}"><loopCardinality>${count}</loopCardinality>${condition}</multiInstanceLoopCharacteristics>`;
}

/** As a part of `diagram`, ends its process and begins another, to which the parts that follow belong. */
export function anotherProcess(key: string): string {
  return `</process><process id="${key}"><startEvent id="start"/>`;
}

function xmlOf(parts: string[]): string {
  return parts.map((part) => (part.startsWith('<') ? part : flows(part))).join('\n');
}
