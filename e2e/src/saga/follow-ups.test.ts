import { followUps, payments, timelines } from '@countersign/contracts';
import { Bank, PAID, UNTOUCHED, newId } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { eventually } from '@countersign/testing';
import { status } from '@grpc/grpc-js';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { Client, Connection } from '@temporalio/client';
import { historyText } from '../rig/history-text.js';
import { STACK_START_MS, TestStack } from '../testing/test-stack.js';

const OFFICERS = ['officer-1', 'officer-2'];

let stack, bank, temporal;
const opened = [];
beforeAll(async () => {
  stack = await TestStack.start();
  bank = new Bank(stack.access);
  temporal = new Client({ connection: Connection.lazy({ address: stack.urls.temporal }) });
  opened.push(temporal.connection);
}, STACK_START_MS);
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(async () => {
  for (const connection of opened) await connection.close();
  await stack?.remove();
});

function grpc(definition, user) {
  const tokens = { token: () => stack.token(user) };
  opened.push(connect(definition, { address: stack.urls.paymentsGrpc, tokens, deadlineMs: 30_000 }));
  return opened.at(-1);
}

async function settled(more) {
  const order = await bank.order('plain', more);
  await bank.ended(await bank.as('client').pay(order));
  return order;
}

const reaches = (correlationId, ending) =>
  eventually(async () => expect((await bank.as('auditor').getTimeline(correlationId)).status).toBe(ending));

test('by command, a payment is found, explained and returned once, though its workflow is terminated', async () => {
  const order = await settled({ endToEndId: newId() });
  const payment = order.correlationId;
  expect((await stack.cli('search', '--end-to-end-id', order.endToEndId)).stdout).toMatch(
    `${payment}  settled`,
  );

  const ask = (id) =>
    stack.cli(
      'return',
      payment,
      '--reason',
      'am05',
      '--note',
      'Paid twice',
      '--id',
      id,
      '--as',
      'supervisor',
    );
  expect(await ask('return-1')).toMatchObject({ code: 0 });
  expect(await ask('return-2')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already has the return return-1'),
  });
  const request = { correlationId: 'return-1' };
  await expect(bank.decide(request, 'approve', 'supervisor')).rejects.toMatchObject({ status: 403 });
  await bank.decide(request, 'approve', 'officer-1');
  await expect(bank.decide(request, 'approve', 'officer-1')).rejects.toMatchObject({ status: 403 });
  await temporal.workflow.getHandle('return/return-1').terminate();
  await bank.decide(request, 'approve', 'officer-2');
  await reaches('return-1', 'settled');
  expect(await bank.money(order)).toEqual(UNTOUCHED);

  const { stdout } = await stack.cli('explain', payment);
  expect(stdout).toMatch(
    /Its return, return-1, is settled[^]*workflows\/payment%2F[^]*Book the funds +done +[\d.]+ m?s[^]*credit +100\.00 EUR/,
  );
  expect(await stack.cli('cancel', 'return-1')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('It is settled.'),
  });
});

test('by command, a referral is rejected at its deadline', async () => {
  const { debtorAccount, creditorAccount, correlationId } = await bank.order();
  const payment = [
    '--from',
    debtorAccount,
    '--to',
    creditorAccount,
    '--name',
    'Harmless',
    '--amount',
    '10000',
  ];
  await stack.cli('pay', ...payment, '--id', correlationId, '--deadline-ms', '300');
  expect(await bank.ended({ correlationId })).toMatchObject({ status: 'rejected', reason: 'AB03' });
});

test('over gRPC, a release that was cancelled, or that one officer rejects, is asked for again, and two approve', async () => {
  const order = await bank.inReview('hit');
  await bank.decide(order, 'block', ...OFFICERS);
  await bank.ended(order);
  const request = { payment: order.correlationId, to: 'creditor', authority: 'Licence 7', note: 'On file' };
  const service = grpc(followUps.FollowUpServiceDefinition, 'operator');
  await expect(
    grpc(followUps.FollowUpServiceDefinition, 'client').initiateRelease({ ...request, correlationId: 'own' }),
  ).rejects.toMatchObject({ code: status.PERMISSION_DENIED });

  const why = ['--authority', request.authority, '--note', request.note];
  expect(
    await stack.cli('release', order.correlationId, '--to', 'debtor', ...why, '--id', 'release-0'),
  ).toMatchObject({ code: 0 });
  await service.cancelRelease({ correlationId: 'release-0' });
  await reaches('release-0', 'cancelled');

  for (const [correlationId, ending, ...votes] of [
    ['release-1', 'rejected', 'reject', 'officer-1'],
    ['release-2', 'settled', 'approve', ...OFFICERS],
  ]) {
    await service.initiateRelease({ ...request, correlationId });
    await bank.decide({ correlationId }, ...votes);
    await reaches(correlationId, ending);
    expect((await service.retrieveRelease({ correlationId })).followUp.status).toBe(ending);
  }
  expect(await bank.money(order)).toEqual(PAID);
  expect((await bank.cases({ correlationId: 'release-2' }))[0].facts.matches).toHaveLength(1);

  const search = payments.SearchPaymentsRequest.fromPartial({
    account: order.debtorAccount,
    status: 'blocked',
  });
  expect(
    (await grpc(payments.PaymentServiceDefinition, 'client').searchPayments(search)).items,
  ).toMatchObject([
    { correlationId: order.correlationId, release: { correlationId: 'release-2', status: 'settled' } },
  ]);
  const { timeline } = await grpc(timelines.TimelineServiceDefinition, 'auditor').retrieveTimeline({
    correlationId: 'release-2',
  });
  expect(timeline.journal[0].lines[0].accountId).toBe('internal:blocked-funds:EUR');
});

test('Temporal finds each workflow by status, step and currency, sums it up, and links back, with no name or account', async () => {
  const secrets = { creditorName: 'Zyxwvut Markername', remittance: 'Zyxwvut' };
  const order = await settled({ ...secrets, correlationId: 'a (b)/c' });
  await bank
    .as('operator')
    .returnPayment({ correlationId: 'shown', payment: 'a (b)/c', returnReason: 'NARR', note: 'Zyxwvut' });
  const csv = `debtorAccount,creditorAccount,creditorName,amount,currency\n${order.debtorAccount},${order.creditorAccount},Zyxwvut,1.00,EUR`;
  const file = await bank.as('client').files.send(new Blob([csv]));

  const found = async (query) =>
    (await Array.fromAsync(temporal.workflow.list({ query }))).map(({ workflowId }) => workflowId).sort();
  const ofFile = [`payment-file/${file.id}`, `payment-file/${file.id}/1`];
  await eventually(async () => {
    expect(
      await found(
        'ExecutionStatus = "Running" AND SagaStatus = "in_review" AND SagaStep = "return-approval" AND Currency = "EUR"',
      ),
    ).toEqual(['return/shown']);
    expect(await found(`CorrelationId = "${file.id}" AND SagaStatus = "processed"`)).toEqual(ofFile);
  });
  const payment = await temporal.workflow.getHandle('payment/a (b)/c').describe();
  expect([await payment.staticSummary(), await payment.staticDetails()]).toEqual([
    'A payment of 100.00 EUR',
    expect.stringContaining(`](${stack.urls.console}/payments/a%20%28b%29%2Fc)`),
  ]);

  for (const id of ['payment/a (b)/c', 'return/shown', ...ofFile]) {
    const workflow = temporal.workflow.getHandle(id);
    const { events } = await workflow.fetchHistory();
    const summed = events.filter(
      (event) =>
        event.workflowExecutionStartedEventAttributes ??
        event.activityTaskScheduledEventAttributes ??
        event.markerRecordedEventAttributes,
    );
    expect(summed.length).toBeGreaterThan(1);
    expect(summed.filter(({ userMetadata }) => !userMetadata?.summary)).toEqual([]);
    expect(await historyText(workflow)).not.toMatch(
      new RegExp(`Zyxwvut|${order.debtorAccount}|${order.creditorAccount}`),
    );
  }
});
