import { expect, test } from '@jest/globals';

export default function accounts(desk) {
  test('an operator opens, changes, freezes and closes an account, which its holder only reads', async () => {
    const id = 'DESK/1?<b>';
    const tab = await desk.open('operator', '/accounts');
    const { page } = tab;
    const dialog = page.getByRole('dialog');
    const submit = (name) => dialog.getByRole('button', { name, exact: true }).click();
    async function control(verb, reason) {
      await page.getByRole('button', { name: verb, exact: true }).click();
      await dialog.getByLabel('Reason').fill(reason);
      await submit(`${verb} the account`);
      await tab.panel('Changes').getByText(reason).waitFor();
    }

    await tab.button('Open an account').click();
    const fields = {
      'IBAN or account number': id,
      Holder: 'Desk Trading',
      Currency: 'eur',
      'Overdraft limit': '1.234',
    };
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
    await submit('Open');
    await dialog.getByText('too many decimals').waitFor();
    await tab.expectAccessible('account-dialog');
    await dialog.getByLabel('Overdraft limit').fill('1200');
    await submit('Open');
    await page.getByRole('group', { name: 'Available' }).getByText('1,200.00 EUR').waitFor();

    // Somebody else lowers the limit while the dialog is open, and saving the payers leaves that alone.
    await tab.button('Change the terms').click();
    await dialog.getByLabel('Who may pay').fill('client\n client-2 \n');
    const operator = desk.stack.client('operator');
    await operator.updateAccount(id, { overdraftLimit: { value: '50', currency: 'EUR' } });
    await submit('Save');
    await control('Freeze', 'A court order');
    expect(await operator.getAccount(id)).toMatchObject({
      status: 'frozen',
      debitableBy: ['client', 'client-2'],
      overdraftLimit: { value: '50.00' },
    });
    await tab.expectAccessible('account');

    const holder = await desk.open('client', '/accounts?status=frozen');
    await holder.page.getByRole('link', { name: 'Desk Trading' }).click();
    await holder.panel('Terms').waitFor();
    expect(await holder.page.getByRole('main').innerText()).not.toMatch(
      /court order|Unfreeze|Change the terms/,
    );

    await control('Unfreeze', 'It was lifted');
    await control('Close', 'The holder has left');
    await tab.goTo('Accounts');
    await page.getByRole('row', { name: /Desk Trading.*Closed/ }).waitFor();
    await tab.expectAccessible('accounts');
  });

  test('an auditor reads the trial balance, now and as of a day', async () => {
    const tab = await desk.open('auditor', '/trial-balance');
    await tab.page.getByRole('group', { name: 'Debits in EUR' }).getByText('Equal to the credits').waitFor();
    await tab.page.getByRole('table', { name: 'Balances' }).waitFor();
    await tab.expectAccessible('trial-balance');
    await tab.page.getByLabel('At the end of').fill('2020-01-31');
    await tab.page.getByText('Nothing had been posted by then.').waitFor();
  });
}
