import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compile } from '@countersign/bpmn';
import { packageRoot } from '@countersign/runtime';
import { expect, test } from '@jest/globals';
import { BpmnModdle } from 'bpmn-moddle';

const folder = join(packageRoot(), 'models');
const files = readdirSync(folder);

test.each(files.filter((name) => name.endsWith('.bpmn')))(
  '%s opens in a modeller with every element drawn, and has its forms',
  async (name) => {
    const xml = readFileSync(join(folder, name), 'utf8');
    const { rootElement, warnings } = await new BpmnModdle().fromXML(xml);
    expect(warnings).toEqual([]);
    const drawn = rootElement.diagrams[0].plane.planeElement.map(({ bpmnElement }) => bpmnElement.id);
    expect(drawn.sort()).toEqual(rootElement.rootElements[0].flowElements.map(({ id }) => id).sort());

    const tasks = [...compile(xml).processes[0].nodes.values()].filter(({ type }) => type === 'userTask');
    expect(tasks).not.toEqual([]);
    for (const { processor } of tasks) expect(files).toContain(`${processor.traits.formKey}.form`);
  },
);
