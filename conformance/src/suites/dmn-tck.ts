import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isJsonObject, type Json } from '@countersign/bpmn';
import { readDecisions } from '@countersign/dmn';
import { DOMParser, type Element } from '@xmldom/xmldom';
import { filesOf } from '../corpus/files.js';
import { failed, type Result } from './result.js';

const XSI = 'http://www.w3.org/2001/XMLSchema-instance';
/** The kit writes its expected numbers rounded. */
const TOLERANCE = 1e-8;

export function runDmnTck(corpus: string): Result[] {
  return filesOf(corpus, 'dmn-tck', /-test-\d+\.xml$/).flatMap((path) => {
    const xml = readFileSync(join(corpus, path), 'utf8');
    const kit = new DOMParser().parseFromString(xml.trimStart(), 'text/xml').documentElement as Element;
    const model = join(corpus, dirname(path), partsOf(kit, 'modelName')[0]?.textContent ?? '');
    return partsOf(kit, 'testCase').map((testCase) => {
      const name = `${dirname(path)} ${testCase.getAttribute('id') ?? ''}`;
      try {
        return { name, passed: true, detail: check(readFileSync(model, 'utf8'), testCase) };
      } catch (error) {
        return failed(name, error);
      }
    });
  });
}

function check(model: string, testCase: Element): string {
  const { decisions, problems } = readDecisions(model);
  if (problems[0]) throw new Error(problems[0].message);
  const inputs = byName(partsOf(testCase, 'inputNode'));
  const results = partsOf(testCase, 'resultNode');
  if (results.length === 0) throw new Error('The case expects nothing.');
  for (const result of results) {
    const name = result.getAttribute('name') ?? '';
    const [expected] = partsOf(result, 'expected').map(valueOf);
    const actual = decisions.find((decision) => decision.name === name)?.evaluate(inputs);
    if (!agrees(actual, expected)) {
      throw new Error(`"${name}" should be ${JSON.stringify(expected)}, but is ${JSON.stringify(actual)}.`);
    }
  }
  return `${results.length} results agree`;
}

/** A number that a double cannot hold comes as a decimal string. */
function agrees(actual: Json | undefined, expected: Json | undefined): boolean {
  if (actual === undefined || expected === undefined) return false;
  if (typeof expected === 'number') {
    const isNumber =
      typeof actual === 'number' || (typeof actual === 'string' && /^-?[\d.]{16,}$/.test(actual));
    return isNumber && Math.abs(Number(actual) - expected) <= TOLERANCE;
  }
  if (Array.isArray(expected) && Array.isArray(actual)) {
    return actual.length === expected.length && expected.every((item, n) => agrees(actual[n], item));
  }
  if (isJsonObject(expected) && isJsonObject(actual)) {
    return Object.keys({ ...actual, ...expected }).every((key) => agrees(actual[key], expected[key]));
  }
  return actual === expected;
}

function valueOf(holder: Element): Json {
  const [[value], [list]] = [partsOf(holder, 'value'), partsOf(holder, 'list')];
  if (list) return partsOf(list, 'item').map(valueOf);
  if (!value) return byName(partsOf(holder, 'component'));
  if (value.getAttributeNS(XSI, 'nil') === 'true') return null;
  const [type, text] = [value.getAttributeNS(XSI, 'type') ?? '', value.textContent ?? ''];
  if (/decimal|double|integer/.test(type)) return Number(text);
  return type.endsWith('boolean') ? text === 'true' : text;
}

function byName(holders: Element[]) {
  return Object.fromEntries(holders.map((holder) => [holder.getAttribute('name') ?? '', valueOf(holder)]));
}

function partsOf(parent: Element, name: string): Element[] {
  return [...parent.children].filter(({ localName }) => localName === name);
}
