import { describe, expect, test } from '@jest/globals';
import { diagram, timer } from '../testing/diagram.js';
import { compile } from './compile.js';

describe('a model is refused, with the element and its line,', () => {
  test.each([
    ['<complexGateway id="a"/>', 'cannot run <complexGateway>'],
    ['<userTask id="a"><standardLoopCharacteristics/></userTask>', 'needs a loopCondition'],
    ['<userTask id="a"><multiInstanceLoopCharacteristics/></userTask>', 'loopCardinality or a collection'],
    ['<task id="a" flowable:triggerable="true"/>', 'cannot run the attribute flowable:triggerable'],
    ['<endEvent id="a"><timerEventDefinition/></endEvent>', 'cannot run <timerEventDefinition>'],
    ['<endEvent id="a"><cancelEventDefinition/></endEvent>', 'directly in a transaction'],
    [
      '<intermediateThrowEvent id="a"><linkEventDefinition name="x"/></intermediateThrowEvent>',
      'catches "x"',
    ],
    ['<intermediateCatchEvent id="a"><signalEventDefinition/></intermediateCatchEvent>', 'which signal'],
    ['<eventBasedGateway id="a"/>', 'lead to an event'],
    ['<callActivity id="a"/>', 'calledElement'],
    ['<userTask id="a" countersign:diferentFrom="b"/>', 'countersign:diferentFrom'],
    ['<userTask id="a" countersign:differentFrom="b"/>', 'names "b"'],
    ['<userTask id="a" flowable:assignee="${x y}"/>', 'not a valid expression'],
    ['<userTask id="a" flowable:dueDate="soon"/>', 'ISO 8601'],
    ['<userTask id="a" flowable:async="yes"/>', 'true or false'],
    [
      `<intermediateCatchEvent id="a">${timer('timeDuration', 'PT')}</intermediateCatchEvent>`,
      'ISO 8601 duration',
    ],
    [
      `<intermediateCatchEvent id="a">${timer('timeCycle', 'daily')}</intermediateCatchEvent>`,
      'ISO 8601 cycle',
    ],
    ['<serviceTask id="a"/>', 'needs a class'],
    ['<receiveTask id="a" countersign:saga="payment"/>', 'No send task'],
    ['<task id="a"/><task id="a"/>', 'Another element has this id'],
  ])('for %s', (element, message) => {
    expect(compile(diagram('p', element, 'start -> a'))).toEqual({
      processes: [],
      problems: [{ elementId: 'a', line: 4, message: expect.stringContaining(message) }],
    });
  });

  test('for a flow that leads nowhere, and for an illegal id', () => {
    expect(compile(diagram('p', 'start -> gone', '<task id="1st"/>')).problems).toMatchObject([
      { elementId: 'start-gone', line: 4 },
      { elementId: '1st', line: 5 },
    ]);
  });
});

test.each([
  ['', 'not well-formed'],
  [diagram('p', '<task id="a">'), 'not well-formed'],
  ['<html/>', 'Expected BPMN 2.0'],
  [`<!DOCTYPE d [<!ENTITY e "text">]>${diagram('p')}`, 'DOCTYPE'],
  [diagram('p', '<task id="a" name="&#0;"/>'), 'NUL'],
  [diagram('p', '<subProcess>'.repeat(20_000) + '</subProcess>'.repeat(20_000)), 'may nest'],
  [diagram('p', '<task/>'.repeat(100_001)), 'XML elements'],
])('a file that is no model is refused (%#)', (xml, message) => {
  expect(compile(xml).problems).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test.each([
  'http://flowable.org/bpmn',
  'http://activiti.org/bpmn',
  'http://camunda.org/schema/1.0/bpmn',
  'http://operaton.org/schema/1.0/bpmn',
])('extensions in %s are matched by namespace, whatever the prefix', (uri) => {
  const xml = diagram(
    'p',
    `<task id="a" xmlns:x="${uri}" x:async="true" xmlns:tool="urn:tool" tool:colour="red"/>`,
  );
  expect(compile(xml).processes[0].nodes.get('a').asyncBefore).toBe(true);
});

test('a byte order mark and CRLF change nothing', () => {
  const xml = diagram('p', '<complexGateway id="a"/>');
  expect(compile(`\uFEFF${xml.replaceAll('\n', '\r\n')}`)).toEqual(compile(xml));
});

test('flows need no id', () => {
  const flow = '<sequenceFlow sourceRef="start" targetRef="a"/>';
  const [model] = compile(diagram('p', '<task id="a"/>', flow, flow)).processes;
  expect(new Set(model.start.outgoing.map(({ id }) => id)).size).toBe(2);
});
