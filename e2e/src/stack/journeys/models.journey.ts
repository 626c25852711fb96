import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sketch } from '@countersign/bpmn';
import { describe, expect, test } from '@jest/globals';

export default function models(shared) {
  const { json } = shared;

  describe('deploy', () => {
    async function model(name, flow) {
      const file = join(shared.stack.folder, name);
      const process = `<process id="errand" isExecutable="true"><startEvent id="start"/><userTask id="work" name="Work"/>
      <sequenceFlow id="flow" sourceRef="start" targetRef="${flow}"/></process>`;
      await writeFile(
        file,
        `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="test">${process}</definitions>`,
      );
      return file;
    }

    test('deploys a model that can then be started', async () => {
      expect(await json('deploy', await model('errand.bpmn', 'work'))).toMatchObject({
        code: 0,
        awaitingApproval: false,
      });
      expect(await shared.stack.client('modeller').startProcess('errand')).toMatchObject({ ended: false });
    });

    test("prints the linter's warnings", async () => {
      const file = join(shared.stack.folder, 'automatic.bpmn');
      await writeFile(
        file,
        sketch.diagram('automatic', '<serviceTask id="a" flowable:expression="${1}"/>', 'start -> a'),
      );
      expect(await shared.stack.cli('deploy', file)).toMatchObject({
        code: 0,
        stderr: expect.stringMatching(/Warning: automatic\.bpmn.*belongs in a saga/),
      });
    });

    test('names the fault of a broken model', async () => {
      const result = await shared.stack.cli('deploy', await model('broken.bpmn', 'nowhere'));
      expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/broken\.bpmn[^]*nowhere/) });
    });

    test('names a file that it cannot read', async () => {
      expect(await shared.stack.cli('deploy', 'absent.bpmn')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('absent.bpmn'),
      });
    });
  });
}
