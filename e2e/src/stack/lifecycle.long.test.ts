import {
  DEMO_ACCOUNTS,
  HELD_PAYMENT,
  OUTSIDE_CREDITOR,
  WATCHLISTED_CREDITOR,
} from '@countersign/local-stack';
import { CountersignClient } from '@countersign/client';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { STACK_START_MS, TestStack } from '../testing/test-stack.js';

jest.setTimeout(180_000);

const { bakery, importer } = DEMO_ACCOUNTS;
let stack;

beforeAll(async () => {
  stack = await TestStack.start();
}, STACK_START_MS);

afterAll(() => stack?.remove());

const pids = async () => (await stack.access.health()).pids;

function expectGone(processes) {
  for (const pid of Object.values(processes)) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
}

async function pay(correlationId, creditor) {
  const amount = { value: '10.00', currency: 'EUR' };
  await stack.client('client').pay({ correlationId, debtorAccount: bakery.id, ...creditor, amount });
}

async function approve(officer, correlationId) {
  const client = stack.client(officer);
  const task = await eventually(async () => {
    const { data } = await client.listTasks({ processInstanceBusinessKey: correlationId });
    expect(data).toHaveLength(1);
    return data[0];
  });
  await client.completeTask(task.id, { decision: 'approve', reason: 'Another company' });
}

function expectSettled(correlationId) {
  return eventually(async () =>
    expect((await stack.client('client').getPayment(correlationId)).status).toBe('settled'),
  );
}

test('a review that is half done when the stack stops is finished after it starts again', async () => {
  await approve('officer-1', HELD_PAYMENT);
  await stack.client('operator').updateAccount(importer.id, { debitableBy: ['client-2'] });
  const [token, before] = [await stack.token('client'), await pids()];
  const balance = await stack.client('client').getAccount(bakery.id);

  expect(await stack.down('SIGINT')).toMatchObject({ code: 0 });
  expectGone(before);
  expect(await stack.cli('status')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No stack is up'),
  });
  await stack.up();

  // An old token still works, and the demo data was not loaded over what was there.
  expect(await new CountersignClient({ urls: stack.urls, token }).getAccount(bakery.id)).toEqual(balance);
  expect((await stack.client('operator').getAccount(importer.id)).debitableBy).toEqual(['client-2']);
  expect(stack.output.stderr).not.toContain('demo data');
  await approve('officer-2', HELD_PAYMENT);
  await expectSettled(HELD_PAYMENT);
});

test.each(['payments', 'tasks', 'signIn', 'temporal', 'postgres'])(
  '%s comes back after SIGKILL',
  async (part) => {
    const killed = (await pids())[part];
    process.kill(killed, 'SIGKILL');
    await eventually(async () => expect([killed, undefined]).not.toContain((await pids())[part]));
    expect((await stack.cli('status', '--wait', '120')).code).toBe(0);

    await pay(`after-${part}`, OUTSIDE_CREDITOR);
    await expectSettled(`after-${part}`);
    expect(stack.output.stderr).toContain('was ended by SIGKILL; restarting it');
  },
);

test('status fails, and names the part, while one does not answer', async () => {
  const { tasks } = await pids();
  process.kill(tasks, 'SIGSTOP');
  const { code, stdout } = await stack.cli('status', '--json').finally(() => process.kill(tasks, 'SIGCONT'));
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ready: false, waitingFor: { tasks: expect.any(String) } });
});

test('after up itself is killed, its processes end and the next up carries on', async () => {
  await pay('held-over-a-kill', WATCHLISTED_CREDITOR);
  await approve('officer-2', 'held-over-a-kill');

  await stack.down('SIGKILL');
  expect((await stack.cli('status')).code).toBe(1);
  // This needs the same ports, so the old processes must have gone.
  await stack.up();

  await approve('officer-1', 'held-over-a-kill');
  await expectSettled('held-over-a-kill');
  expect((await stack.cli('reconcile')).code).toBe(0);
});

const withKafka = process.env.COUNTERSIGN_TEST_KAFKA_BROKERS ? test : test.skip;

withKafka('the same data folder runs the seam over a Kafka of its own', async () => {
  await stack.down();
  await stack.up({ seam: 'kafka' });
  const status = JSON.parse((await stack.cli('status', '--json')).stdout);
  expect(status).toMatchObject({
    ready: true,
    urls: { kafka: stack.urls.kafka },
    pids: { kafka: expect.any(Number) },
  });
  expect(await stack.cli('demo')).toMatchObject({ code: 0 });

  expect(await stack.down()).toMatchObject({ code: 0 });
  expectGone(status.pids);
});
