import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { XmlElement, sketch } from '@countersign/bpmn';
import { packageRoot } from '@countersign/runtime';
import type { ModelFile } from '../driving/rest-engine.js';
import { descendantsOf } from '../driving/scenario.js';

const SCRIPT = /<(\w+):script scriptFormat="(\w+)">([^<]*)<\/\1:script>/g;
const BEAN_CALL = /^[$#]\{(?!execution\.|task\.)(\w+\.\w+)\(/;

/** The Java classes, beans and bean methods that a model names. Each becomes a handler that does nothing. */
export function javaNamesIn(xml: string): string[] {
  const names = descendantsOf(XmlElement.parse(xml)).flatMap((element) => {
    const attribute = (name: string) => element.attribute(`vendor:${name}`, name);
    const bean = attribute('delegateExpression')?.slice(2, -1);
    return attribute('class') ?? bean ?? BEAN_CALL.exec(attribute('expression') ?? '')?.[1] ?? [];
  });
  return [...new Set(names)];
}

/** Replaces each FreeMarker template with a constant, and empties each script that calls Spin. */
export function stubScripts(xml: string): { xml: string; stubs: string[] } {
  const stubs: string[] = [];
  const stubbed = xml.replace(
    SCRIPT,
    (script, prefix: string, format: string, source: string, at: number) => {
      const what = /freemarker/i.test(format) ? 'FreeMarker template' : /\bS\(/.test(source) && 'Spin script';
      if (!what) return script;
      stubs.push(`${what} on line ${xml.slice(0, at).split('\n').length}`);
      const lines = source.replace(/[^\n]/g, '');
      return `<${prefix}:script scriptFormat="javascript">'stub'${lines}</${prefix}:script>`;
    },
  );
  return { xml: stubbed, stubs };
}

/** The key of a shipped model is guarded, so a model that happens to have one runs under another. */
export function avoidShippedKey(xml: string): { xml: string; stubs: string[] } {
  const key = XmlElement.parse(xml).child('process')?.attribute('id') ?? '';
  if (!existsSync(join(packageRoot(), 'models', `${key}.bpmn`))) return { xml, stubs: [] };
  return {
    xml: xml.replace(new RegExp(`\\b(id|processRef|bpmnElement)="${key}"`, 'g'), `$1="other-${key}"`),
    stubs: [`the key other-${key}, since a shipped model has ${key}`],
  };
}

/** For a called process that the corpus does not have: one task. */
export function standInProcess(key: string): ModelFile {
  return {
    name: `${key}.bpmn`,
    content: sketch.diagram(key, '<userTask id="standIn"/>', 'start -> standIn'),
  };
}

/** For a decision that the corpus does not have: one rule, which always allows. */
export function standInDecision(key: string): ModelFile {
  const content = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="stand-in" name="Stand-in" namespace="urn:stand-in">
    <decision id="${key}" name="${key}"><decisionTable>
      <input><inputExpression><text>1</text></inputExpression></input><output name="verdict" typeRef="string"/>
      <rule><inputEntry><text>-</text></inputEntry><outputEntry><text>"allow"</text></outputEntry></rule>
    </decisionTable></decision></definitions>`;
  return { name: `${key}.dmn`, content };
}
