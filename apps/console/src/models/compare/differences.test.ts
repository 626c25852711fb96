import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { differencesOf } from './differences.js';
import { formItems } from './json-items.js';
import { tablesOf } from './tables.js';
import { xmlItems } from './xml-items.js';

const shipped = (name) => readFileSync(new URL(`../../../../../models/${name}`, import.meta.url), 'utf8');
const BPMN = shipped('risk-review.bpmn');
const changes = (from, to) => differencesOf(xmlItems(BPMN), xmlItems(BPMN.replace(from, to)));

test('moving a shape, or spelling a prefix otherwise, is no difference', () => {
  expect(changes(/x="\d+"/g, 'x="1"')).toEqual([]);
  expect(changes(/camunda(?=[:=])/g, 'c')).toEqual([]);
});

test.each([
  [
    'a rule that is dropped',
    'countersign:differentFrom="reviewReferral"',
    '',
    'confirmApproval',
    'Different from',
  ],
  ['a namespace that is swapped', 'urn:countersign:bpmn', 'urn:other', 'confirmApproval', 'Different from'],
  ['a condition', "== 'approve'", "== 'never'", 'toConfirm-to-confirmApproval', 'Condition expression'],
  [
    'the order of flows',
    /(<bpmn:sequenceFlow id="toConfirm-to-decided".*?>)(.*?<\/bpmn:sequenceFlow>)/s,
    '$2$1',
    'toConfirm',
    'Tries, in order',
  ],
  [
    'a listener',
    '<bpmn:documentation>Read',
    '<bpmn:extensionElements><camunda:taskListener expression="${x}"/></bpmn:extensionElements>$&',
    'reviewReferral',
    'Task listener expression',
  ],
])('an approver is shown %s', (_what, from, to, id, label) => {
  expect(changes(from, to)).toMatchObject([
    { id, how: 'changed', properties: expect.arrayContaining([expect.objectContaining({ label })]) },
  ]);
});

test('a rule that is put above another shows in its place', () => {
  const table = shipped('risk-review.chain.dmn');
  const added = table.replace(/<rule .*<\/rule>/s, (rule) => rule.replace('null', '"supervisors"') + rule);
  expect(tablesOf(added, table)[0].rows.map(({ how, cells }) => [how, cells[3]])).toEqual([
    ['added', '"supervisors"'],
    [undefined, 'null'],
  ]);
});

test('a field that is no longer required shows', () => {
  const form = shipped('risk-review.decision.form');
  expect(
    differencesOf(formItems(form), formItems(form.replace('"required": true', '"required": false'))),
  ).toMatchObject([
    { id: 'decision', properties: [{ label: 'Validate required', before: 'true', after: 'false' }] },
  ]);
});
