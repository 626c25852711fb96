import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { modelFile, personsTask } from '../seam/testing/models.js';
import { spawnCli } from '../testing/cli.js';
import { STACK_START_MS, TestStack } from '../testing/test-stack.js';

let stack;
beforeAll(async () => {
  stack = await TestStack.start();
}, STACK_START_MS);
afterAll(() => stack?.remove());

const json = async (...args) => JSON.parse((await stack.cli(...args, '--json')).stdout);

test('an operator finds parked messages, replays one and discards another', async () => {
  const plan = [{ approval: 'check', model: 'late-model', people: 1, deadlineMs: 600_000 }];
  await stack
    .client('saga-worker')
    .declareSaga({ name: 'late', plan, inputSchema: {}, startableBy: ['client'] });
  for (const id of ['first', 'second']) await stack.client('client').startSaga('late', id, {});
  const ids = await eventually(async () => {
    const parked = await json('parked', 'list');
    expect(parked).toHaveLength(2);
    return Object.fromEntries(parked.map(({ correlationId, id }) => [correlationId, id]));
  });
  expect((await stack.cli('alerts')).stdout).toMatch(/tasks +message-parked +first .*is not deployed/);
  expect(await stack.cli('reconcile')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/process +first +Its review check is open, but/),
  });
  expect(await stack.cli('parked', 'replay', ids.first)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/stays parked/),
  });

  const { id } = await stack
    .client('modeller')
    .deploy([modelFile('late-model', { check: personsTask('check') })]);
  await stack.client('modeller-2').approveDeployment(id);
  expect(await stack.cli('parked', 'replay', ids.first, '--as', 'auditor')).toMatchObject({ code: 1 });
  expect(await json('parked', 'replay', ids.first)).toMatchObject({ state: 'replayed' });
  await stack.client('client').cancelSaga('late', 'second');
  expect(await json('parked', 'discard', ids.second, '--reason', 'Cancelled')).toMatchObject({
    state: 'discarded',
  });
  expect(await json('parked', 'show', ids.second)).toMatchObject({
    envelope: { body: { value: { model: 'late-model' } } },
    audit: [{ action: 'discarded', actor: 'operator', note: 'Cancelled' }],
  });
  expect([await json('parked'), await json('reconcile')]).toMatchObject([[], { whole: true }]);
});

test('events prints the changes of status from a cursor', async () => {
  const { child, output } = spawnCli(['events', '--after', '0', '--data', stack.folder]);
  try {
    await eventually(() => expect(output.stdout).toMatch(/payment\/demo-held +in_review/));
  } finally {
    child.kill();
  }
});
