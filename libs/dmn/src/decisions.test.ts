import { expect, test } from '@jest/globals';
import { readDecisions } from './index.js';

const file = (inside, namespace = 'urn:test', xmlns = 'https://www.omg.org/spec/DMN/20191111/MODEL/') =>
  `<definitions xmlns="${xmlns}" namespace="${namespace}">${inside}</definitions>`;
const cell = (tag, text, attributes = '') =>
  `<${tag} ${attributes}><text><![CDATA[${text}]]></text></${tag}>`;
const table = (attributes, rules, output = '') => `<decision id="level"><decisionTable ${attributes}>
  <input>${cell('inputExpression', 'amount', 'typeRef="number"')}</input><output name="out">${output}</output>
  ${rules.map(([when, gives], at) => `<rule id="r${at}">${cell('inputEntry', when)}${cell('outputEntry', gives)}</rule>`).join('')}
</decisionTable></decision>`;
function decide(xml, variables) {
  const { decisions, problems } = readDecisions(xml);
  expect(problems).toEqual([]);
  return decisions.at(-1).evaluate(variables);
}

const OVERLAPPING = [
  ['> 10', '0.1'],
  ['> 100', '0.2'],
  ['> 1000', '0.4'],
];

test.each([
  ['hitPolicy="FIRST"', 0.1],
  ['hitPolicy="PRIORITY"', 0.2],
  ['hitPolicy="RULE ORDER"', [0.1, 0.2]],
  ['hitPolicy="OUTPUT ORDER"', [0.2, 0.1]],
  ['hitPolicy="COLLECT"', [0.1, 0.2]],
  ['hitPolicy="COLLECT" aggregation="SUM"', 0.3],
  ['hitPolicy="COLLECT" aggregation="MIN"', 0.1],
  ['hitPolicy="COLLECT" aggregation="MAX"', 0.2],
  ['hitPolicy="COLLECT" aggregation="COUNT"', 2],
])('%s', (policy, expected) => {
  const xml = file(table(policy, OVERLAPPING, cell('outputValues', '0.4, 0.2, 0.1')));
  expect(decide(xml, { amount: '100.01' })).toEqual(expected);
});

test('UNIQUE and ANY name the rules that clash', () => {
  expect(() => decide(file(table('', OVERLAPPING)), { amount: 101 })).toThrow('"r0" and "r1" both match');
  expect(() => decide(file(table('hitPolicy="ANY"', OVERLAPPING)), { amount: 101 })).toThrow('disagree');
  expect(
    decide(
      file(
        table('hitPolicy="ANY"', [
          ['-', '1'],
          ['', '1'],
        ]),
      ),
      { amount: 1 },
    ),
  ).toBe(1);
});

test('an amount one cent over a bound that a float cannot tell from it is over it', () => {
  const xml = file(table('', [['> 90071992547409.92', '"over"']], cell('defaultOutputEntry', '"within"')));
  expect(['90071992547409.92', '90071992547409.93'].map((amount) => decide(xml, { amount }))).toEqual([
    'within',
    'over',
  ]);
});

test("Flowable's tables are JUEL, with the input left out", () => {
  const rules = [
    ['== 1', "'one'"],
    ['2', '${amount * 2}'],
    ['${amount > 5 && amount < 7}', '"six"'],
    ['>= 7', 'amount'],
  ];
  const xml = file(table('', rules), 'http://www.flowable.org/dmn', 'http://www.omg.org/spec/DMN/20151101');
  expect([1, 2, 3, 6, 7].map((amount) => decide(xml, { amount }))).toEqual(['one', 4, null, 'six', 7]);
});

test('a decision sees what it requires: by its name, by its outputs, and as a function', () => {
  const xml = file(`${table('', [['-', '5']])}
    <businessKnowledgeModel id="b" name="profit and loss"><encapsulatedLogic><formalParameter name="n"/>${cell('literalExpression', 'n * 2')}</encapsulatedLogic></businessKnowledgeModel>
    <decision id="top">
      <informationRequirement><requiredDecision href="#level"/></informationRequirement>
      <knowledgeRequirement><requiredKnowledge href="#b"/></knowledgeRequirement>
      <context>
        <contextEntry><variable name="a"/><invocation>${cell('literalExpression', 'profit and loss')}<binding><parameter name="n"/>${cell('literalExpression', 'level')}</binding></invocation></contextEntry>
        <contextEntry>${cell('literalExpression', 'a + out')}</contextEntry>
      </context>
    </decision>`);
  expect(decide(xml, {})).toBe(15);
});

test.each([
  [table('', [['> >', '1']]), 'r0', 'not valid FEEL'],
  [table('hitPolicy="PRIORITY"', []), 'level', 'lists its values'],
  [
    `<decision id="d">${cell('literalExpression', '1', 'expressionLanguage="groovy"')}</decision>`,
    'd',
    'not in groovy',
  ],
  [
    `<decision id="d"><informationRequirement><requiredDecision href="#d"/></informationRequirement>${cell('literalExpression', '1')}</decision>`,
    'd',
    'circle',
  ],
])('what cannot be run is refused with its element (%#)', (inside, elementId, message) => {
  expect(readDecisions(file(inside))).toMatchObject({
    decisions: [],
    problems: [{ elementId, message: expect.stringContaining(message) }],
  });
});

test("a value outside its list fails the decision, except in a vendor's file, where lists are hints", () => {
  const listed = table(
    'hitPolicy="FIRST"',
    OVERLAPPING.toReversed(),
    cell('outputValues', '0.1, 0.2'),
  ).replace('</input>', `${cell('inputValues', '[0..5000]')}</input>`);
  expect(decide(file(listed), { amount: 101 })).toBe(0.2);
  expect(() => decide(file(listed), { amount: 5001 })).toThrow(
    'The input "amount" is not among its allowed values: [0..5000].',
  );
  expect(() => decide(file(listed), { amount: 1001 })).toThrow('The output "out" of "r0" is not among');
  expect(decide(file(listed, 'http://camunda.org/schema/1.0/dmn'), { amount: 5001 })).toBe(0.4);
});

test('an input is checked against its item definition, in each part', () => {
  const xml = file(`
    <itemDefinition name="tGrade"><typeRef>string</typeRef>${cell('allowedValues', '"A", "B"')}</itemDefinition>
    <itemDefinition name="tClient"><itemComponent name="grades" isCollection="true"><typeRef>tGrade</typeRef></itemComponent></itemDefinition>
    <inputData id="c" name="client"><variable name="client" typeRef="tClient"/></inputData>
    <decision id="d">${cell('literalExpression', 'count(client.grades)')}</decision>`);
  expect(decide(xml, { client: { grades: ['A', 'B'] } })).toBe(2);
  expect(() => decide(xml, { client: { grades: ['A', 'C'] } })).toThrow(
    `The input "client"'s "grades" is not among`,
  );
});
