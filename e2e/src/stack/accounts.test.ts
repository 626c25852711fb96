import { payments } from '@countersign/contracts';
import { Bank, FROZEN, PAID, UNTOUCHED, euros, newId } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { DateTime } from 'luxon';
import { STACK_START_MS, TestStack } from '../testing/test-stack.js';

const ZONE = 'Pacific/Kiritimati';
const TIMEOUT_MS = 120_000;

let stack, bank, operator;
beforeAll(async () => {
  stack = await TestStack.start({ env: { COUNTERSIGN_BANK_TIME_ZONE: ZONE } });
  bank = new Bank(stack.access);
  operator = bank.as('operator');
}, STACK_START_MS);
afterAll(() => stack?.remove());

const control = (id, action, more) =>
  operator.accounts.control(id, { action, reason: 'Court order', ...more });

async function paid(order) {
  await bank.as('client').pay(order);
  const { status, reason } = await bank.ended(order);
  return reason ?? status;
}

describe('a frozen or closed account', () => {
  test('refuses new payments and deposits, unless credits are allowed', async () => {
    const order = await bank.order();
    const again = () => paid({ ...order, correlationId: newId() });
    await control(order.creditorAccount, 'close');
    expect(await again()).toBe('AC04');
    await control(order.creditorAccount, 'reopen');
    await control(order.creditorAccount, 'freeze');
    expect(await again()).toBe('AC06');
    await expect(
      operator.deposit(order.creditorAccount, { correlationId: newId(), amount: euros('1') }),
    ).rejects.toThrow('frozen');
    await control(order.creditorAccount, 'freeze', { allowCredits: true });
    expect(await again()).toBe('settled');
    await control(order.debtorAccount, 'freeze', { allowCredits: true });
    expect(await again()).toBe('AC06');
    expect(await bank.money(order)).toEqual(PAID);
  });

  test('stops a payment that is approved afterwards, whose entry is reversed', async () => {
    const order = await bank.inReview('referral');
    await expect(control(order.debtorAccount, 'close')).rejects.toThrow('10000.00 EUR reserved');
    await control(order.debtorAccount, 'freeze');
    await bank.decide(order, 'approve', 'officer-1');
    expect(await bank.ended(order)).toMatchObject({ status: 'rejected', reason: 'AC06' });
    expect(await bank.money(order)).toEqual(UNTOUCHED);
    expect((await operator.accounts.entries(order.creditorAccount)).items).toMatchObject([
      { direction: 'credit', isReversal: false },
      { direction: 'debit', isReversal: true },
    ]);
  });

  test('never stops a block, and keeps released funds blocked', async () => {
    const order = await bank.inReview('hit');
    await control(order.debtorAccount, 'freeze');
    await control(order.creditorAccount, 'close');
    await bank.decide(order, 'block', 'officer-1', 'officer-2');
    expect(await bank.ended(order)).toMatchObject({ status: 'blocked' });

    const release = {
      correlationId: newId(),
      payment: order.correlationId,
      to: 'debtor',
      authority: 'L-1',
      note: 'Licensed',
    };
    await operator.releaseFunds(release);
    expect(await followUpEnded('release', release)).toMatchObject({ status: 'rejected', reason: 'AC06' });
    expect(await bank.money(order)).toEqual(FROZEN);
  });

  test(
    'stops a return, which can be asked for again after the freeze',
    async () => {
      const order = await bank.order();
      await paid(order);
      async function approvedReturn(meanwhile) {
        const request = {
          correlationId: newId(),
          payment: order.correlationId,
          returnReason: 'AM05',
          note: 'Twice',
        };
        await operator.returnPayment(request);
        await bank.decide(request, 'approve', 'officer-1');
        await meanwhile?.();
        await bank.decide(request, 'approve', 'officer-2');
        return followUpEnded('return', request);
      }
      const stopped = await approvedReturn(() => control(order.creditorAccount, 'freeze'));
      expect([stopped.reason, await bank.money(order)]).toEqual(['AC06', PAID]);
      await control(order.creditorAccount, 'unfreeze');
      expect([(await approvedReturn()).status, await bank.money(order)]).toEqual(['settled', UNTOUCHED]);
    },
    TIMEOUT_MS,
  );

  function followUpEnded(kind, { correlationId }) {
    return eventually(async () => {
      const found = await operator.getFollowUp(kind, correlationId);
      expect(found.endedAt).toBeDefined();
      return found;
    }, 55_000);
  }
});

test(
  'F11: two accounts pay each other from many clients, within their overdrafts',
  async () => {
    const ids = [await bank.account(), await bank.account()];
    for (const id of ids) await operator.updateAccount(id, { overdraftLimit: euros('10') });
    const send = (from) =>
      paid({
        correlationId: newId(),
        debtorAccount: ids[from],
        creditorAccount: ids[1 - from],
        creditorName: 'Holder',
        amount: euros('4'),
      });
    const sides = Array.from({ length: 24 }, (_, client) => Number(client % 3 === 0));
    const endings = await Promise.all(sides.map(send));
    expect(new Set(endings)).toEqual(new Set(['settled', 'AM04']));

    const gained = sides.reduce((sum, from, n) => sum + (endings[n] === 'settled' ? (from ? 4 : -4) : 0), 0);
    expect(Math.abs(gained)).toBeLessThanOrEqual(10);
    expect((await operator.getAccount(ids[0])).booked).toEqual(euros(`${gained}.00`));
    expect((await operator.accounts.balance(ids[1])).account.balance).toEqual(euros(`${0 - gained}.00`));
  },
  TIMEOUT_MS,
);

test("a balance is as of a time, or of the end of the bank's day", async () => {
  const id = await bank.account('7');
  const balance = async (asOf) => (await operator.accounts.balance(id, { asOf })).account.balance.value;
  const { asOf } = await operator.accounts.balance(id);
  await operator.deposit(id, { correlationId: newId(), amount: euros('1') });
  expect([await balance(asOf), await balance()]).toEqual(['7.00', '8.00']);

  const [{ postedAt }] = (await operator.accounts.entries(id)).items;
  const day = DateTime.fromISO(postedAt, { zone: ZONE }).startOf('day');
  expect(await operator.accounts.balance(id, { asOf: day.minus({ days: 1 }).toISODate() })).toMatchObject({
    asOf: day.toUTC().toISO(),
    account: { balance: euros('0.00') },
  });
  for (const asOf of ['31/01/2026', '2026-02-30', '2026-01-31T12:00:00']) {
    await expect(balance(asOf)).rejects.toMatchObject({ status: 400, problems: [{ field: 'asOf' }] });
  }
});

test('a holder sees only their own accounts, and never why one is frozen', async () => {
  const id = newId();
  await operator.openAccount({ id, name: 'Second', currency: 'EUR', debitableBy: ['client-2'] });
  await control(id, 'freeze');
  const [own, other] = [bank.as('client-2').accounts, bank.as('client').accounts];
  const { items } = await own.list({ status: 'frozen' });
  expect(items.map((account) => account.id)).toEqual([id]);
  expect(JSON.stringify(items)).not.toContain('Court');
  const statuses = await Promise.all(
    [
      other.balance(id),
      other.entries(id),
      own.changes(id),
      own.trialBalance(),
      own.control(id, { action: 'unfreeze', reason: 'Please' }),
      bank.as('auditor').accounts.control(id, { action: 'unfreeze', reason: 'Please' }),
      control('internal:clearing:EUR', 'freeze'),
      control('nobody', 'freeze'),
      operator.accounts.list({ after: 'nonsense' }),
    ].map((call) => call.catch(({ status }) => status)),
  );
  expect(statuses).toEqual([404, 404, 403, 403, 403, 403, 400, 404, 400]);
});

test('gRPC has the same operations', async () => {
  const tokens = { token: () => stack.token('operator') };
  const grpc = connect(payments.AccountServiceDefinition, {
    address: stack.urls.paymentsGrpc,
    tokens,
    deadlineMs: 30_000,
  });
  try {
    const id = await bank.account('3');
    await grpc.setOverdraftLimit({ id, overdraftLimit: euros('2') });
    await grpc.updateAccount({ id, debitableBy: [] });
    const { account } = await grpc.controlAccount({ id, action: 'freeze', reason: 'Asked for' });
    expect(account).toMatchObject({ status: 'frozen', debitableBy: [], available: euros('5.00') });
    expect((await grpc.listAccounts({ status: 'frozen' })).items).toContainEqual(account);
    expect((await grpc.listAccountChanges({ id })).items.map(({ action }) => action)).toEqual([
      'open',
      'update',
      'update',
      'freeze',
    ]);
    expect((await grpc.listEntries({ id })).items).toMatchObject([{ amount: euros('3.00') }]);
    const { account: balance } = await grpc.retrieveBalance({ id });
    expect((await grpc.retrieveTrialBalance({})).items).toContainEqual(balance);
  } finally {
    grpc.close();
  }
});

test(
  'the commands take an account through its life',
  async () => {
    const account = async (...args) => JSON.parse((await stack.cli('account', ...args, '--json')).stdout);
    await account(
      'open',
      'A/1',
      '--name',
      'Yen Holder',
      '--currency',
      'JPY',
      '--debitable-by',
      'client, client-2',
    );
    await account('deposit', 'A/1', '--amount', '500');
    expect(await account('set', 'A/1', '--overdraft', '20')).toMatchObject({
      debitableBy: ['client', 'client-2'],
      available: { value: '520', currency: 'JPY' },
    });
    await account('freeze', 'A/1', '--reason', 'Lost card', '--allow-credits');
    const [closing, list, changes, balance, trial] = await Promise.all([
      stack.cli('account', 'close', 'A/1', '--reason', 'Leaving'),
      stack.cli('account', 'list', '--status', 'frozen'),
      stack.cli('account', 'changes', 'A/1'),
      stack.cli('account', 'balance', 'A/1', '--as-of', '2020-01-01'),
      stack.cli('trial-balance'),
    ]);
    expect(closing).toMatchObject({ code: 1, stderr: expect.stringContaining('Unfreeze it before closing') });
    expect(list.stdout).toMatch(/A\/1 +frozen, takes credits +500 JPY +520 JPY +Yen Holder/);
    expect(changes.stdout).toMatch(/operator +freeze .* Lost card/);
    expect(balance.stdout).toMatch(/^0 JPY, from the entries before 2020-01-01T10:00:00/);
    expect(trial).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Total +JPY +500 +500\n[^]*Debits equal credits/),
    });
  },
  TIMEOUT_MS,
);

test('pages of the list and of the trial balance leave nothing out, and the books are whole', async () => {
  for (const list of ['list', 'trialBalance']) {
    const [paged, { items }] = [[], await operator.accounts[list]({ limit: 200 })];
    for (let page = { next: '' }; page.next !== undefined; paged.push(...page.items)) {
      page = await operator.accounts[list]({ after: page.next, limit: 7 });
    }
    expect(items.length).toBeGreaterThan(14);
    expect(paged).toEqual(items);
  }
  expect(await bank.breaks()).toEqual([]);
});
