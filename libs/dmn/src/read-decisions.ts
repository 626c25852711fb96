import { Reader, XmlElement, XmlError, type ModelProblem } from '@countersign/bpmn';
import { asType, type Scope, type Value } from '@countersign/feel';
import { readFunction, readLogic } from './boxed.js';
import { Cells, typeRefOf } from './cells.js';
import { Decision, type Logic } from './decision.js';

const MAX_DEPTH = 100;

/** Reads, checks and compiles a DMN 1.1 to 1.5 file. If there is any problem there are no decisions. */
export function readDecisions(xml: string): { decisions: Decision[]; problems: ModelProblem[] } {
  const reader = new Reader();
  try {
    const decisions = readDefinitions(XmlElement.parse(xml), reader);
    return { decisions: reader.problems.length === 0 ? decisions : [], problems: reader.problems };
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    return { decisions: [], problems: [{ elementId: undefined, line: error.line, message: error.message }] };
  }
}

function readDefinitions(definitions: XmlElement, reader: Reader): Decision[] {
  if (definitions.name !== 'dmn:definitions') {
    throw new XmlError(`Expected DMN <definitions>, but found <${definitions.written}>.`, definitions.line);
  }
  const inputs = definitions.children('dmn:inputData');
  const elements = definitions.children((name) =>
    ['dmn:decision', 'dmn:businessKnowledgeModel'].includes(name),
  );
  const cells = new Cells(definitions, [...inputs, ...elements].map(variableOf), reader);
  const declared = new Map(
    inputs.map((input) => {
      const variable = input.child('dmn:variable');
      return [variableOf(input), { type: typeRefOf(variable), check: cells.allowed.check(variable) }];
    }),
  );
  const typed = (name: string, given: Value, scope: Scope) => {
    const value = asType(given, declared.get(name)?.type ?? '');
    declared.get(name)?.check(value, scope, `The input "${name}"`);
    return value;
  };
  const read = new Map<string, [Decision, XmlElement]>();
  for (const xml of elements) {
    const key = xml.attribute('id') ?? variableOf(xml);
    if (!key || key.length > 255 || read.has(key))
      reader.refuse(xml, 'It needs an id of its own, of at most 255 characters.');
    const logic = xml.name === 'dmn:decision' ? readLogic(xml, cells) : readKnowledge(xml, cells);
    read.set(key, [new Decision(key, xml.attribute('name') ?? key, variableOf(xml), logic, typed), xml]);
  }
  for (const [decision, xml] of read.values()) {
    for (const requirement of xml.children((name) => /^dmn:(information|knowledge)Requirement$/.test(name))) {
      const href = (
        requirement.child('dmn:requiredDecision') ?? requirement.child('dmn:requiredKnowledge')
      )?.attribute('href');
      const [required] = read.get(href?.replace(/^.*#/, '') ?? '') ?? [];
      if (required) decision.requires.push(required);
      else if (href) reader.refuse(xml, `It requires "${href}", which is not in this file.`);
    }
  }
  const depths = new Map<Decision, number>();
  const endless = [...read.values()].find(([decision]) => depthOf(decision, depths, 0) > MAX_DEPTH);
  if (endless)
    reader.refuse(endless[1], `Its requirements go round in a circle, or more than ${MAX_DEPTH} deep.`);

  const decisions = [...read.values()]
    .filter(([, { name }]) => name === 'dmn:decision')
    .map(([decision]) => decision);
  if (decisions.length === 0) reader.refuse(definitions, 'The file has no decision.');
  return decisions;
}

function readKnowledge(xml: XmlElement, cells: Cells): Logic {
  return readFunction(xml.child('dmn:encapsulatedLogic') ?? xml, cells);
}

function variableOf(xml: XmlElement): string {
  return xml.child('dmn:variable')?.attribute('name') ?? xml.attribute('name') ?? xml.attribute('id') ?? '';
}

function depthOf(decision: Decision, depths: Map<Decision, number>, above: number): number {
  const known = above > MAX_DEPTH ? Infinity : depths.get(decision);
  if (known !== undefined) return known;
  depths.set(decision, Infinity);
  const depth = 1 + Math.max(0, ...decision.requires.map((required) => depthOf(required, depths, above + 1)));
  depths.set(decision, depth);
  return depth;
}
