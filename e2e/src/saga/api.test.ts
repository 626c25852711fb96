import { payments, riskRules } from '@countersign/contracts';
import { PAID, UNTOUCHED, euros, newId } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { RIG_START_MS, Rig } from '../rig/rig.js';

let rig, bank;
const opened = [];

function grpc(definition, user) {
  const tokens = { token: async () => (user ? rig.stack.token(user) : 'none') };
  opened.push(connect(definition, { address: rig.payments.grpcAddress, tokens, deadlineMs: 30_000 }));
  return opened.at(-1);
}

async function rest(user, method, path, body) {
  const authorization = user && `Bearer ${await rig.stack.token(user)}`;
  const response = await fetch(rig.payments.url + path, {
    method,
    headers: {
      ...(user && { authorization }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
  });
  return { status: response.status, type: response.headers.get('content-type'), body: await response.json() };
}

beforeAll(async () => {
  rig = await Rig.start();
  ({ bank } = rig);
}, RIG_START_MS);
afterAll(async () => {
  for (const client of opened) client.close();
  await rig?.stop();
});

describe('a payment', () => {
  test('settles by gRPC, and is the same payment by REST', async () => {
    const order = await bank.order();
    await grpc(payments.PaymentServiceDefinition, 'client').initiatePayment(order);
    await bank.ended(order);
    const again = await rest('client', 'POST', '/v1/payments', {
      ...order,
      amount: euros('100'),
      remittance: null,
    });
    expect(again).toMatchObject({ status: 200, body: { ...order, status: 'settled', replayed: true } });
    expect(await bank.money(order)).toEqual(PAID);
  });

  test('sent twenty times at once pays once', async () => {
    const order = await bank.order();
    const answers = await Promise.all(Array.from({ length: 20 }, () => bank.as('client').pay(order)));
    expect(answers.filter(({ replayed }) => !replayed)).toHaveLength(1);
    await bank.ended(order);
    expect(await bank.money(order)).toEqual(PAID);
  });

  test('is repeated even after the right to pay was taken away, and is nobody else’s', async () => {
    const order = await bank.order();
    await bank.as('client').pay(order);
    await bank.as('operator').updateAccount(order.debtorAccount, { debitableBy: ['client-2'] });
    expect(await bank.as('client').pay(order)).toMatchObject({ replayed: true });
    await expect(bank.as('client').pay({ ...order, correlationId: newId() })).rejects.toMatchObject({
      status: 403,
    });
    await expect(bank.as('client-2').pay(order)).rejects.toMatchObject({ status: 409 });
    await expect(bank.as('client-2').getPayment(order.correlationId)).rejects.toMatchObject({ status: 404 });
    await expect(bank.as('client-2').cancelPayment(order.correlationId)).rejects.toMatchObject({
      status: 404,
    });
  });

  test('under an id such as INV/2027/1 is found, swept and cancelled, by a client that always says it sends JSON', async () => {
    const correlationId = "-INV/2027/1 +a='b'%2F?#";
    const order = await bank.inReview('referral', { correlationId });
    await rig.temporal.workflow.getHandle(`payment/${correlationId}`).terminate();
    const cancel = `/v1/payments/${encodeURIComponent(correlationId)}/cancel`;
    expect(await rest('client', 'POST', cancel, '')).toMatchObject({ status: 200, body: { correlationId } });
    expect(await bank.ended(order)).toMatchObject({ status: 'cancelled' });
  });

  test('to another bank is credited to the clearing account', async () => {
    const order = await bank.order('plain', { creditorAccount: 'gb82 west 1234 5698 7654 32' });
    await bank.as('client').pay(order);
    expect(await bank.ended(order)).toMatchObject({
      status: 'settled',
      creditorAccount: 'GB82WEST12345698765432',
    });
    expect((await bank.as('operator').getAccount('internal:clearing:EUR')).booked).toEqual(euros('100.00'));
  });

  test.each([
    [euros('50000.01'), 'AM04'],
    [{ value: '1.00', currency: 'USD' }, 'AM03'],
  ])('of %j is rejected with %s', async (amount, reason) => {
    const order = await bank.order('plain', { amount });
    await bank.as('client').pay(order);
    expect([await bank.ended(order), await bank.money(order)]).toMatchObject([
      { status: 'rejected', reason },
      UNTOUCHED,
    ]);
  });
});

test('an account and a deposit can be repeated, and conflict with other content', async () => {
  const account = { id: 'savings 12/a?', name: 'Holder', currency: 'JPY', debitableBy: [] };
  const deposit = {
    accountId: account.id,
    correlationId: newId(),
    amount: { value: '500', currency: 'JPY' },
  };
  const operator = grpc(payments.AccountServiceDefinition, 'operator');
  for (let turn = 0; turn < 2; turn++) {
    await operator.openAccount(account);
    await operator.deposit(deposit);
  }
  expect(await bank.as('operator').getAccount(account.id)).toMatchObject({
    booked: deposit.amount,
    available: deposit.amount,
  });
  await expect(operator.openAccount({ ...account, currency: 'EUR' })).rejects.toMatchObject({
    kind: 'conflict',
  });
  await expect(
    operator.deposit({ ...deposit, amount: { value: '1', currency: 'JPY' } }),
  ).rejects.toMatchObject({ kind: 'conflict' });
  await expect(operator.deposit({ ...deposit, correlationId: newId(), amount: euros('1') })).rejects.toThrow(
    'amount.currency',
  );
  await expect(bank.as('client').getAccount(account.id)).rejects.toMatchObject({ status: 404 });
});

test('bad input gets a 4xx that names the field, and changes nothing', async () => {
  const order = await bank.order();
  await eventually(async () => expect(await rig.stores.query('SELECT FROM saga.event_outbox')).toEqual([]));
  const before = await rig.stores.fingerprint();
  const service = grpc(payments.PaymentServiceDefinition, 'client');

  const byEitherProtocol = [
    [{ amount: euros('-1') }, 'amount.value'],
    [{ amount: euros('1.005') }, 'amount.value'],
    [{ amount: euros('92233720368547758.08') }, 'amount.value'],
    [{ amount: { value: '1', currency: 'EURO' } }, 'amount.currency'],
    [{ amount: undefined }, 'amount'],
    [{ creditorName: 'a\0b' }, 'creditorName'],
    [{ creditorName: 'x'.repeat(141) }, 'creditorName'],
    [{ remittance: '\0' }, 'remittance'],
    [{ debtorAccount: 'a\0' }, 'debtorAccount'],
    [{ creditorAccount: 'GB82WEST12345698765433' }, 'creditorAccount'],
    [{ correlationId: 'a\nb' }, 'correlationId'],
    [{ creditorName: '\ufffdxample' }, 'creditorName'],
    [{ creditorName: '\u200b' }, 'creditorName'],
    [{ correlationId: '' }, 'correlationId'],
    [{ deadlineMs: 0 }, 'deadlineMs'],
  ];
  for (const [change, field] of byEitherProtocol) {
    await expect(service.initiatePayment({ ...order, ...change })).rejects.toMatchObject({
      kind: 'invalid',
      message: expect.stringContaining(`${field}: `),
    });
  }
  const onlyInJson = [
    [{ amount: euros(12.5) }, 'amount.value'],
    [{ creditorName: '\ud800' }, 'creditorName'],
    [{ correlationId: undefined }, 'correlationId'],
    [{ remitance: 'a slip' }, 'remitance'],
  ];
  const bodies = [
    ...[...byEitherProtocol, ...onlyInJson].map(([change, field]) => [{ ...order, ...change }, field, 400]),
    ['{"correlationId": ', 'body', 400],
    ['[]', 'body', 400],
    [Buffer.from(JSON.stringify({ ...order, creditorName: 'Éxample' }), 'latin1'), 'body', 400],
    [{ ...order, remittance: 'x'.repeat(200_000) }, 'body', 413],
  ];
  for (const [body, field, code] of bodies) {
    expect(await rest('client', 'POST', '/v1/payments', body)).toMatchObject({
      status: code,
      type: expect.stringContaining('application/problem+json'),
      body: { status: code, errors: expect.arrayContaining([expect.objectContaining({ field })]) },
    });
  }
  for (const path of [
    '/v1/payments/a%00',
    '/v1/accounts/a%00',
    '/v1/sagas/a%00/b',
    '/v1/payments/%E0%A4%A',
    '/v1/events?after=x',
  ]) {
    const answer = await rest('operator', 'GET', path);
    expect([400, 404]).toContain(answer.status);
    expect(answer.type).toContain('application/problem+json');
  }
  expect(await rig.stores.fingerprint()).toEqual(before);
});

test('risk rules set by gRPC judge the next payment, and an approval makes its payee known', async () => {
  const first = await bank.order();
  const account = first.debtorAccount;
  const operator = grpc(riskRules.RiskRulesServiceDefinition, 'operator');
  const { version, rules } = (await operator.retrieveRiskRules({})).ruleSet;
  const added = [
    { id: 'first-time', kind: 'new-payee', action: 'refer', account },
    { id: 'ceiling', kind: 'payment-limit', action: 'refuse', account, amount: '500' },
    { id: 'pace', kind: 'velocity', action: 'refuse', account, count: 2, seconds: 3_600 },
  ];
  await operator.replaceRiskRules({ version, rules: [...rules, ...added], comment: '' });
  expect(await bank.as('auditor').riskRules.get()).toMatchObject({ version: version + 1, setBy: 'operator' });
  await expect(bank.as('operator').riskRules.set({ version, rules: [] })).rejects.toMatchObject({
    status: 409,
  });
  await expect(bank.as('client').riskRules.get()).rejects.toMatchObject({ status: 403 });
  await expect(bank.as('officer-1').riskRules.set({ version: version + 1, rules: [] })).rejects.toMatchObject(
    { status: 403 },
  );

  await bank.as('client').pay(first);
  const task = await bank.openTask(first);
  const facts = await fetch(
    `${rig.tasks.url}/process-api/runtime/process-instances/${task.processInstanceId}/variables/referral`,
    {
      headers: { authorization: `Bearer ${await rig.stack.token('auditor')}` },
    },
  );
  expect((await facts.json()).value).toMatchObject({ rule: 'first-time', rulesVersion: version + 1 });
  await bank.decide(first, 'approve', 'officer-1');
  expect((await bank.ended(first)).status).toBe('settled');

  const endings = [];
  for (const value of ['500.01', '1', '1']) {
    const order = { ...first, correlationId: newId(), amount: euros(value) };
    await bank.as('client').pay(order);
    const { status, reason } = await bank.ended(order);
    endings.push(reason ?? status);
  }
  expect(endings).toEqual(['AM02', 'settled', 'AM14']);
});

test('more than 1,000 risk rules are refused', async () => {
  const { riskRules } = bank.as('operator');
  const { version } = await riskRules.get();
  const rules = Array.from({ length: 1_001 }, (_, n) => ({
    id: `rule-${n}`,
    kind: 'new-payee',
    action: 'refer',
  }));
  await expect(riskRules.set({ version, rules })).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('1000'),
  });
  expect(await riskRules.get()).toMatchObject({ version });
});

test('a node serves 200 streams of events, and one that ends makes room', async () => {
  const headers = { authorization: `Bearer ${await rig.stack.token('client')}` };
  const watch = () => fetch(`${rig.payments.url}/v1/events`, { headers });
  const streams = await Promise.all(Array.from({ length: 201 }, watch));
  expect(streams.map(({ status }) => status).filter((status) => status !== 200)).toEqual([429]);
  await Promise.all(streams.map(({ body }) => body.cancel()));
  await eventually(async () => {
    const { status, body } = await watch();
    await body.cancel();
    expect(status).toBe(200);
  });
});

test("a statement says who was paid and why, and is only its holder's to read", async () => {
  const order = await bank.order('plain', { remittance: '=1+1 <b>', endToEndId: 'E1' });
  const client = bank.as('client');
  await client.pay(order);
  await bank.ended(order);
  const period = { from: '2020-01-01' };
  expect(await client.getStatement(order.debtorAccount, period)).toMatchObject({
    openingBalance: euros('0.00'),
    closingBalance: euros('49900.00'),
    items: [
      { kind: 'deposit', amount: euros('50000.00') },
      { kind: 'payment', amount: euros('-100.00'), creditor: { name: order.creditorName }, endToEndId: 'E1' },
    ],
  });
  const download = async (format) =>
    (await client.downloadStatement(order.creditorAccount, format, period)).text();
  expect(await download('camt.053')).toContain('<Ustrd>=1+1 &lt;b&gt;</Ustrd>');
  expect(await download('csv')).toContain(
    `,payment,100.00,100.00,EUR,Account Holder,${order.debtorAccount},'=1+1 <b>,E1,`,
  );
  await expect(download('pdf')).rejects.toMatchObject({ status: 400 });
  await expect(bank.as('client-2').downloadStatement(order.debtorAccount, 'csv')).rejects.toMatchObject({
    status: 404,
  });
});

describe('reconciliation', () => {
  test('finds nothing while payments flow', async () => {
    const order = await bank.order();
    let flowing = true;
    const clients = Array.from({ length: 8 }, async () => {
      for (let sent = 0; flowing && sent < 50; sent++)
        await bank.as('client').pay({ ...order, correlationId: newId() });
    });
    for (let turn = 0; turn < 10; turn++) expect(await bank.breaks()).toEqual([]);
    flowing = false;
    await Promise.all(clients);
  });

  test.each([
    ['position', 'UPDATE position_keeping.account SET booked = booked + 1 WHERE id = :debtor'],
    ['limit', "UPDATE risk.daily_usage SET used = 0 WHERE key LIKE '%' || :debtor"],
    ['booking', "UPDATE saga.run SET status = 'cancelled' WHERE correlation_id = :id"],
    [
      'journal',
      'INSERT INTO general_ledger.entry VALUES (:id, true, NULL, now()); INSERT INTO general_ledger.line SELECT correlation_id, true, number, account_id, currency, -amount, now() FROM general_ledger.line WHERE correlation_id = :id',
    ],
    ['stray-record', 'DELETE FROM saga.run WHERE correlation_id = :id'],
    [
      'review',
      `UPDATE screening.assessment SET rounds = jsonb_set(rounds, '{0,matches}', '[{}]') WHERE correlation_id = :id`,
    ],
  ])('names a break in the %s check', async (check, damage) => {
    const order = await bank.order();
    await bank.as('client').pay(order);
    await bank.ended(order);
    await rig.stores.query(
      damage.replaceAll(':debtor', `'${order.debtorAccount}'`).replaceAll(':id', `'${order.correlationId}'`),
    );
    const subject = damage.includes(':debtor') ? order.debtorAccount : order.correlationId;
    expect(await bank.breaks()).toContainEqual(expect.objectContaining({ check, subject }));
  });
});
