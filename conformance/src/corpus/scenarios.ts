import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { XmlElement } from '@countersign/bpmn';
import { Scenario, descendantsOf } from '../driving/scenario.js';
import { BPMN_FILE, filesOf } from './files.js';
import { INPUTS } from './inputs.js';
import { avoidShippedKey, javaNamesIn, standInDecision, standInProcess, stubScripts } from './stubs.js';

export interface CorpusModel {
  scenario: Scenario;
  /** The handlers that the engine needs for it. */
  javaNames: string[];
  /** All that does not run as its author wrote it. */
  stubs: string[];
}

/** Each model of a set, with the processes and decisions that it calls, which are looked for in that set. */
export function modelsOf(corpus: string, set: string): CorpusModel[] {
  const files = filesOf(corpus, set, /\.(bpmn|bpmn20\.xml|dmn)$/).map((path) => ({
    path,
    name: basename(path),
    content: readFileSync(join(corpus, path), 'utf8'),
  }));
  const declaring = (element: string, key: string) =>
    files.find(({ content }) => new RegExp(`<(\\w+:)?${element}\\s[^>]*\\bid="${key}"`).test(content));

  return files
    .filter(({ path }) => BPMN_FILE.test(path))
    .map((listed) => {
      const file = (throwsToCaller(listed.content) ? files.find(calls(listed.content)) : undefined) ?? listed;
      const renamed = avoidShippedKey(file.content);
      const { xml, stubs } = stubScripts(renamed.xml);
      const javaNames = javaNamesIn(xml);
      stubs.push(...renamed.stubs, ...javaNames.map((name) => `Java ${name}`));
      const elements = descendantsOf(XmlElement.parse(xml));
      const needs = (
        [
          ['process', 'calledElement', standInProcess],
          ['decision', 'vendor:decisionRef', standInDecision],
        ] as const
      ).flatMap(([kind, attribute, standIn]) =>
        elements
          .flatMap((element) => element.attribute(attribute) ?? [])
          .flatMap((key) => {
            const found = declaring(kind, key);
            if (!found) stubs.push(`the ${kind} ${key}, which the corpus lacks`);
            return found === file ? [] : [found ?? standIn(key)];
          }),
      );
      const inputs = INPUTS.find(([pattern]) => pattern.test(file.path))?.[1];
      const scenario = new Scenario(listed.path, { name: file.name, content: xml }, needs, inputs);
      return { scenario, javaNames, stubs };
    });
}

/** A model that throws an error and catches none can end only inside its caller, so that is how it is run. */
function throwsToCaller(xml: string): boolean {
  const errors = descendantsOf(XmlElement.parse(xml)).filter(({ name }) => name === 'errorEventDefinition');
  return errors.length > 0 && errors.every(({ parent }) => parent?.name === 'endEvent');
}

function calls(called: string): (file: { content: string }) => boolean {
  const key = XmlElement.parse(called).child('process')?.attribute('id') ?? '';
  return ({ content }) => content.includes(`calledElement="${key}"`);
}
