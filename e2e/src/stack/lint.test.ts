import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sketch } from '@countersign/bpmn';
import { runCli } from '@countersign/harness';
import { packageRoot } from '@countersign/runtime';
import { afterAll, expect, test } from '@jest/globals';

const folder = await mkdtemp(join(tmpdir(), 'countersign-lint-'));
afterAll(() => rm(folder, { recursive: true }));

async function file(name, content) {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

test('the shipped models and the examples are clean', async () => {
  const paths = [];
  for (const name of ['models', 'examples']) {
    const entries = await readdir(join(packageRoot(), name), { recursive: true });
    paths.push(
      ...entries
        .filter((path) => /\.(bpmn|dmn|form)$/.test(path))
        .map((path) => join(packageRoot(), name, path)),
    );
  }
  const { code, stdout } = await runCli(['lint', '--strict', ...paths]);
  expect(stdout).toMatch(/Transactions of sanctions-review:[^]*\n0 errors, 0 warnings\n$/);
  expect(code).toBe(0);
});

test('an error exits 1, also in a file saved as UTF-16', async () => {
  const xml = sketch.diagram('sanctions-review', '<userTask id="prüfung"/>', 'start -> prüfung');
  const { code, stdout } = await runCli([
    'lint',
    '--json',
    await file('lax.bpmn', Buffer.from(`\uFEFF${xml}`, 'utf16le')),
  ]);
  expect(JSON.parse(stdout).files[0].findings).toMatchObject([
    { rule: 'review-skips-approver', line: 3, message: expect.stringContaining('"prüfung"') },
  ]);
  expect(code).toBe(1);
});

test('a warning exits 1 only with --strict', async () => {
  const path = await file(
    'auto.bpmn',
    sketch.diagram('auto', '<serviceTask id="a" flowable:class="A"/>', 'start -> a'),
  );
  expect(await runCli(['lint', path])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/auto\.bpmn:3: warning at "auto": .*\(belongs-in-saga\)/),
  });
  expect((await runCli(['lint', '--strict', path])).code).toBe(1);
});

test.each(['empty.bpmn', 'empty.form', 'empty.dmn'])('%s is an error that names the file', async (name) => {
  expect(await runCli(['lint', await file(name, '')])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${name}:1: error`),
  });
});

test('a command starts without loading zod', async () => {
  const { stderr } = await runCli(['--help'], { NODE_DEBUG: 'esm' });
  expect(['commander', 'zod'].filter((name) => stderr.includes(`node_modules/${name}/`))).toEqual([
    'commander',
  ]);
});
