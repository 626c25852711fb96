import { Bank, FROZEN, PAID, UNTOUCHED, euros, newId } from '@countersign/harness';
import { expect, test } from '@jest/globals';
import { WATCHLISTED_CREDITOR } from '@countersign/local-stack';

const IBAN = 'DE89370400440532013000';
const OFFICERS = ['officer-1', 'officer-2'];
const MARKUP = '<img src=x onerror=alert(1)>';

const field = (tab, name) => tab.page.getByRole('textbox', { name });
const rowsOf = (tab, name) => tab.page.getByRole('table', { name, exact: true }).locator('tbody tr');
const figure = (tab, name) => tab.page.getByRole('group', { name, exact: true });
const idOnPage = (tab) => ({ correlationId: decodeURIComponent(tab.page.url().split('/').at(-1)) });

export default function (desk) {
  const { open } = desk;
  const bankOf = () => new Bank(desk.stack.access);

  test('a client corrects a payment, sends it, and finds it on the statement', async () => {
    const account = await bankOf().account('500', { name: 'Example Lantern Works' });
    const tab = await open('client', '/payments');
    await tab.button('Send a payment').click();
    await tab.page.getByRole('combobox', { name: 'From account' }).fill(account);
    await field(tab, 'Creditor’s name').fill('Harmless Supplies');
    await field(tab, 'To account').fill(IBAN);
    await field(tab, /^Amount$/).fill('12.505');
    await field(tab, 'Remittance text').fill(MARKUP);
    await tab.button('Send').click();
    expect(await tab.notice('This did not go through')).toMatch(/Amount/);
    await tab.expectAccessible('payment-send');
    await field(tab, /^Amount$/).fill('12.50');
    await tab.button('Send').click();
    await tab.notice('It is settled.');
    expect(await tab.panel('Payment').innerText()).toContain(MARKUP);
    expect(await tab.panel('Journal entries').count()).toBe(0);

    await tab.page.getByRole('link', { name: account }).click();
    expect(await figure(tab, 'Closing balance').innerText()).toContain('487.50 EUR');
    expect(await rowsOf(tab, 'Entries').last().innerText()).toMatch(/To Harmless Supplies[^]*-12\.50 EUR/);
    await tab.expectAccessible('statement');
    expect((await tab.download('camt.053')).text).toContain('>487.50<');
  });

  test('a client sends a file, watches it, pages through its payments, and cancels what waits', async () => {
    const account = await bankOf().account('500');
    const rows = Array.from(
      { length: 30 },
      (_, n) => `${account};${IBAN};Supplier ${n};1,${n + 10};EUR;inv-${n};`,
    );
    const csv = [
      'debtorAccount;creditorAccount;creditorName;amount;currency;endToEndId;executionDate',
      `${account};${IBAN};Too Dear;900,00;EUR;dear;`,
      `${account};${IBAN};Landlord;5,00;EUR;rent;${new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10)}`,
      ...rows,
    ];
    const tab = await open('client', '/files');
    const send = async (lines) => {
      await tab.button('Send a file').click();
      const file = { name: 'suppliers.csv', mimeType: 'text/csv', buffer: Buffer.from(lines.join('\n')) };
      await tab.page.getByRole('dialog').getByLabel(/^File/).setInputFiles(file);
      if (lines === csv) await tab.expectAccessible('file-send');
      await tab.button('Send').click();
    };
    await send(['nothing;useful', '1;2']);
    await tab.notice('The file was refused, and nothing was paid');
    await tab.page.getByRole('link', { name: 'Back to the files' }).click();
    await send(csv);
    await tab.page.getByText('31 of 32 ended').waitFor();
    await rowsOf(tab, 'The file’s payments').first().getByText('AM04').waitFor();
    await tab.expectAccessible('file');

    await tab.button('Cancel the file').click();
    await tab.button('Yes, cancel it').click();
    await tab.page.getByText('32 of 32 ended').waitFor();
    expect((await tab.download('pain.002 report')).text).toContain('<Cd>AM04</Cd>');
    await tab.page.getByRole('link', { name: 'Back to the files' }).click();
    await tab.page.getByText('32 of 32 ended').waitFor();
    await tab.expectAccessible('files');

    await tab.visit(`/payments?account=${account}`);
    await tab.page.getByText('1–25').waitFor();
    await tab.button('Next').click();
    await tab.page.getByText('26–32').waitFor();
    await tab.expectAccessible('payments');
    await field(tab, 'Amount from').fill('2,50');
    await tab.button('Search').click();
    await tab.page.getByText('This must be a decimal number').waitFor();
    await field(tab, 'Amount from').fill('2.50');
    await tab.page.getByRole('combobox', { name: 'Status' }).selectOption('Cancelled');
    await tab.button('Search').click();
    expect(await rowsOf(tab, 'Payments').innerText()).toContain('Landlord');
    await field(tab, 'End-to-end id').fill('no such');
    await tab.button('Search').click();
    await tab.page.getByText('No payment matches').waitFor();
  });

  test('an operator reads the steps and the journal of a payment, and has it returned', async () => {
    const bank = bankOf();
    const order = await bank.order('plain', {
      correlationId: `inv/${newId()} (2)`,
      remittance: 'Invoice 114',
    });
    await bank.ended(await bank.as('client').pay(order));
    const tab = await open('operator', `/payments?account=${order.debtorAccount}`);
    await tab.page.getByRole('link', { name: order.correlationId }).click();
    expect(await tab.panel('Steps').innerText()).toMatch(
      /Reserve the funds\s+[\d.]+ m?s[^]*Book the funds\s+[\d.]+ m?s/,
    );
    expect(await rowsOf(tab, 'Journal entries').count()).toBe(2);
    await tab.expectAccessible('payment');

    await tab.button('Ask for a return').click();
    await tab.page.getByRole('combobox', { name: 'Reason' }).selectOption('AM05');
    await field(tab, 'Note for the approvers').fill('Paid twice');
    await tab.button('Send for approval').click();
    await tab.page.getByText('by 2 different people other than operator').waitFor();
    await tab.expectAccessible('return');
    expect(await bank.money(order)).toEqual(PAID);
    await bank.decide(idOnPage(tab), 'approve', ...OFFICERS);
    await tab.notice('It is settled.');
    expect(await bank.money(order)).toEqual(UNTOUCHED);

    await tab.page.getByRole('link', { name: order.correlationId }).click();
    await tab.page.getByText(/Its return, .*, is settled/).waitFor();
    expect(await tab.button('Ask for a return').count()).toBe(0);
  });

  test('a supervisor asks for a release, cancels it, and sees its undos', async () => {
    const bank = bankOf();
    const order = await bank.inReview('plain', {
      creditorName: WATCHLISTED_CREDITOR.creditorName,
      amount: euros('100.00'),
    });
    await bank.decide(order, 'block', ...OFFICERS);
    const tab = await open('supervisor', `/payments/${order.correlationId}`);
    await tab.button('Ask for a release').click();
    await tab.page.getByRole('radio', { name: 'The debtor' }).check();
    await field(tab, 'Authority').fill('Licence 2027/14');
    await field(tab, 'Note for the approvers').fill('The licence is on file');
    await tab.expectAccessible('release-ask');
    await tab.button('Send for approval').click();
    await tab.panel('Release').waitFor();
    await tab.page.getByRole('link', { name: 'Open the case' }).waitFor();

    await tab.button('Cancel the release').click();
    await tab.button('Yes, cancel it').click();
    await tab.panel('Steps').getByText('Ended: cancelled').waitFor();
    expect(await tab.panel('Steps').innerText()).toMatch(
      /Undo: Bar the booking[^]*Undo: Release the funds\s+[\d.]+ m?s/,
    );
    await tab.expectAccessible('release-cancelled');
    expect(await bank.money(order)).toEqual(FROZEN);
  });

  test('each view waits, says so when the service is away or refuses, and needs a sign-in', async () => {
    const tab = await open(undefined, '/payments/demo-settled');
    await tab.signIn('client-2');
    await tab.page.getByText('You cannot open this payment').waitFor();

    let answer;
    await tab.page.route(`${desk.stack.urls.payments}/**`, (route) =>
      answer.promise.then(() => route.abort()),
    );
    for (const [path, what] of [
      ['/payments', 'the payments'],
      ['/files', 'the files'],
      ['/statement?account=ANY', 'this statement'],
    ]) {
      answer = Promise.withResolvers();
      await tab.visit(path);
      await tab.page.getByText(`Loading ${what}`).waitFor();
      answer.resolve();
      await tab.page.getByText(`Could not load ${what}`).waitFor();
    }
    await tab.expectAccessible('statement-failed');
  });
}
