import { payments } from '@countersign/contracts';
import { HELD, PAID, UNTOUCHED, newId, runCli } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { RIG_START_MS, Rig } from '../rig/rig.js';

const MAX_BACKLOG = 10;
let rig, bank;

beforeAll(async () => {
  rig = await Rig.start(() => ({ MAX_BACKLOG: String(MAX_BACKLOG) }));
  ({ bank } = rig);
}, RIG_START_MS);
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(() => rig?.stop());

const cli = async (...args) =>
  JSON.parse((await runCli([...args, '--json', '--data', rig.stack.folder])).stdout);

test('a pause holds back payments, files and decided reviews, across a restart, until it is lifted', async () => {
  const [hit, single, unwanted, inFile] = await Promise.all([
    bank.inReview('hit'),
    bank.order(),
    bank.order(),
    bank.order(),
  ]);
  expect(await cli('pause', '--reason', 'The core is being upgraded')).toMatchObject({
    paused: true,
    by: 'operator',
  });
  const client = bank.as('client');
  const csv = `from,to,name,amount,currency\n${inFile.debtorAccount},${inFile.creditorAccount},Harmless,100.00,EUR`;
  const [file] = await Promise.all([
    client.files.send(new Blob([csv])),
    client.pay(single),
    client.pay(unwanted).then(() => client.cancelPayment(unwanted.correlationId)),
    bank.decide(hit, 'approve', 'officer-1', 'officer-2'),
  ]);
  await rig.payments.stop();
  await rig.payments.start();

  // This waits 2 s for an ending, in which the sweeper has made its first round.
  expect(await client.pay(single)).toMatchObject({ status: 'processing', replayed: true });
  expect(await Promise.all([hit, single, inFile].map((order) => bank.money(order)))).toEqual([
    HELD,
    UNTOUCHED,
    UNTOUCHED,
  ]);
  expect(await bank.as('auditor').processing.state()).toMatchObject({ reason: 'The core is being upgraded' });

  expect(await cli('resume')).toMatchObject({ paused: false });
  const ended = await Promise.all([hit, single, unwanted].map((order) => bank.ended(order)));
  expect(ended.map(({ status }) => status)).toEqual(['settled', 'settled', 'cancelled']);
  await eventually(async () => expect((await client.files.get(file.id)).status).toBe('completed'));
  expect(await Promise.all([hit, single, inFile].map((order) => bank.money(order)))).toEqual([
    PAID,
    PAID,
    PAID,
  ]);
});

test('a full backlog turns new payments away with a time to retry, stores nothing of them, and recovers', async () => {
  const order = await bank.order();
  const orders = Array.from({ length: 3 * MAX_BACKLOG }, () => ({ ...order, correlationId: newId() }));
  const token = await rig.stack.token('client');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const post = (body) =>
    fetch(`${rig.payments.url}/v1/payments`, { method: 'POST', headers, body: JSON.stringify(body) });
  const grpc = connect(payments.PaymentServiceDefinition, {
    address: rig.payments.grpcAddress,
    tokens: { token: async () => token },
    deadlineMs: 30_000,
  });

  await bank.as('operator').processing.pause('To fill the backlog');
  const answers = await Promise.all(orders.map(post));
  const accepted = orders.filter((_, index) => answers[index].status === 202);
  const refusals = answers
    .filter(({ status }) => status === 429)
    .map(({ headers }) => headers.get('retry-after'));
  expect([accepted.length, refusals]).toEqual([MAX_BACKLOG, Array(2 * MAX_BACKLOG).fill('1')]);
  const refusal = await grpc
    .initiatePayment(payments.InitiatePaymentRequest.create(order))
    .catch((error) => error);
  grpc.close();
  expect([refusal.code, refusal.metadata.get('grpc-retry-pushback-ms')]).toEqual([8, ['1000']]);
  await expect(bank.payment(order)).rejects.toMatchObject({ status: 404 });
  expect((await post(accepted[0])).status).toBe(200);

  await bank.as('operator').processing.resume();
  await Promise.all(accepted.map((one) => bank.ended(one)));
  await eventually(() => bank.as('client').pay(order));
  await bank.ended(order);
  expect(await bank.money(order)).toEqual(['48900.00', '0.00', '1100.00']);
});

test('SIGTERM answers the calls in hand, and finishes their sagas, before the process exits', async () => {
  const order = await bank.order();
  const hold = await rig.stores.hold('general_ledger.entry');
  const paying = bank.as('client').pay(order);
  await hold.untilWaiting();
  const stopping = rig.payments.stop('SIGTERM');
  await eventually(() => expect(rig.payments.health()).rejects.toThrow());
  await hold.release();

  await expect(paying).resolves.toMatchObject({ correlationId: order.correlationId });
  expect(await stopping).toBe(0);
  const rows = await rig.stores.query('SELECT status FROM saga.run WHERE correlation_id = $1', [
    order.correlationId,
  ]);
  expect(rows).toEqual([{ status: 'settled' }]);
  await rig.payments.start();
});
