import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { payments } from '@countersign/contracts';
import { spawnCli } from '@countersign/harness';
import { DEMO_ACCOUNTS } from '@countersign/local-stack';
import { connect } from '@countersign/rpc';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client, Connection } from '@temporalio/client';
import pg from 'pg';
import { modelFile, personsTask } from '../seam/testing/models.js';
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

test('the audit commands export a case that Temporal has forgotten, and name what was tampered with', async () => {
  const auditor = stack.client('auditor');
  await stack.client('operator').cancelPayment('demo-held');
  for (const officer of ['officer-1', 'officer-2'].map((user) => stack.client(user))) {
    const [task] = (await officer.listTasks({ processInstanceBusinessKey: 'demo-held' })).data;
    await officer.completeTask(task.id, { decision: 'reject', reason: 'It is the listed party.' });
  }
  await eventually(async () => expect((await auditor.listCases('demo-held')).data[0].saga).not.toBeNull());
  const connection = await Connection.connect({ address: stack.urls.temporal });
  const { workflowId } = await auditor.getPayment('demo-held');
  await connection.workflowService.deleteWorkflowExecution({
    namespace: 'default',
    workflowExecution: { workflowId },
  });
  const workflow = new Client({ connection }).workflow.getHandle(workflowId);
  await eventually(() => expect(workflow.describe()).rejects.toThrow('not found'), 90_000).finally(() =>
    connection.close(),
  );

  const file = join(stack.folder, 'case.json');
  expect(await stack.cli('audit', 'export', 'demo-held', '--out', file)).toMatchObject({ code: 0 });
  const text = await readFile(file, 'utf8');
  expect(JSON.parse(text)).toMatchObject({
    payments: {
      saga: { initiator: 'client' },
      timeline: { entries: expect.arrayContaining([expect.objectContaining({ kind: 'undo' })]) },
      trail: { entries: [{ actor: 'operator' }, { events: [{ type: 'done' }] }] },
    },
    tasks: { instances: [{ case: { outcome: 'reject' } }] },
  });
  expect(await json('audit', 'check', file)).toEqual({ whole: true, breaks: [] });
  await writeFile(file, text.replaceAll('"actor": "operator"', '"actor": "client"'));
  expect(await stack.cli('audit', 'check', file)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Entry 1'),
  });
  await expect(stack.client('officer-1').audit.exportCase('demo-held')).rejects.toMatchObject({
    status: 403,
  });

  const { id } = DEMO_ACCOUNTS.bakery;
  const tokens = { token: () => stack.token('operator') };
  const accounts = connect(payments.AccountServiceDefinition, {
    address: stack.urls.paymentsGrpc,
    tokens,
    deadlineMs: 30_000,
  });
  await accounts
    .deposit({ accountId: id, correlationId: 'by-grpc', amount: { value: '1.00', currency: 'EUR' } })
    .finally(() => accounts.close());
  const { items } = await auditor.audit.entries('payments', { subject: `accounts/${id}`, limit: 2 });
  expect(items[1]).toMatchObject({ actor: 'operator', events: [{ request: 'AccountService.deposit' }] });

  const { whole, witness } = await json('audit', 'verify');
  expect(whole).toBe(true);
  const database = new pg.Client(stack.urls.postgres);
  await database.connect();
  await database
    .query(
      `SET session_replication_role = replica; DELETE FROM tasks.cases WHERE correlation_id = 'demo-held';
       UPDATE saga.audit_entries SET actor = 'client' WHERE subject = 'cases/demo-held' AND seq = 1`,
    )
    .finally(() => database.end());
  expect(await stack.cli('audit', 'verify', '--witness', witness)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /payments +edited +cases\/demo-held.*\n +tasks +record +cases\/demo-held +The case has been removed/,
    ),
  });
}, 180_000);
