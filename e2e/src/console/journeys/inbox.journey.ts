import { OUTSIDE_CREDITOR } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { expect, test } from '@jest/globals';
import { EXPENSES_MODEL } from '../testing/expenses-model.js';

export default function inbox(desk) {
  const refer = (id, creditorName, value) =>
    desk.hold(id, { ...OUTSIDE_CREDITOR, creditorName, amount: { value, currency: 'EUR' } });
  const expectRows = (tab, names) =>
    eventually(async () => expect(await tab.page.locator('tbody a').allInnerTexts()).toEqual(names));

  test('it fills by itself, and is searched, sorted, paged and worked through with no mouse', async () => {
    const modeller = desk.stack.client('modeller');
    await modeller.deploy(EXPENSES_MODEL);
    const tab = await desk.open('lender');
    await tab.page.getByText('Nothing is waiting for you').waitFor();
    await tab.page.route('**/process-api/inbox?*', (route) => route.abort());
    await tab.page.reload();
    await tab.page.getByText('Could not load the inbox').waitFor();
    await tab.expectAccessible('inbox-failed');
    await tab.page.unrouteAll();
    for (let claim = 1; claim <= 27; claim++) {
      const variables = {
        purpose: 'Travel',
        counterparty: `Müller ${claim}`,
        amount: `${claim}.50`,
        currency: 'EUR',
      };
      await modeller.startProcess('expenses', `claim-${claim}`, variables);
    }
    await tab.page.getByText('1–25 of 27').waitFor();
    await tab.press(']');
    await expectRows(tab, ['Müller 26', 'Müller 27']);

    await tab.press('s', 'ArrowDown', 'Escape');
    await tab.page.getByText('1–25 of 27').waitFor();
    await tab.press(']');
    await tab.page.reload();
    await expectRows(tab, ['Müller 2', 'Müller 1']);

    await tab.press('/');
    await tab.page.keyboard.type('muller 13');
    await expectRows(tab, ['Müller 13']);
    await tab.press('ArrowDown', 'Enter');
    await tab.button('Take').waitFor();
    await tab.press('t');
    await tab.button('Give back').waitFor();
    await tab.press('u');
    await tab.row('claim-13').filter({ hasText: 'Yours' }).waitFor();
    expect(await tab.page.getByRole('searchbox').inputValue()).toBe('muller 13');

    await tab.press('n');
    await tab.page.getByLabel('Amount granted').waitFor();
    await tab.page.getByText('claim-1', { exact: true }).waitFor();
    await tab.press('d', '9', 'Control+Enter');
    await tab.notice('Done');

    await tab.visit('/');
    await tab.page.getByText('1–25 of 26').waitFor();
    await tab.press('2');
    await expectRows(tab, ['Müller 13']);
    await tab.press('?');
    await tab.page.getByRole('dialog').waitFor();
    await tab.expectAccessible('shortcuts');
  });

  test('a supervisor sees the load, and moves cases from one officer to another', async () => {
    await refer('moved-1', 'Example Kiln Works', '10100.00');
    await refer('moved-2', 'Example Kiln Spares', '10200.00');
    await desk.hold('moved-3', { remittance: 'Kiln' });
    const officer = await desk.open('officer-2', '/?view=mine&search=kiln');
    await officer.page.getByText('No task matches').waitFor();
    const tab = await desk.open('supervisor', '/?view=all&search=kiln');
    await tab.page.getByText('1–3 of 3').waitFor();
    await tab.page.getByLabel('Cause').selectOption('risk-referral');
    await expectRows(tab, ['Example Kiln Works', 'Example Kiln Spares']);

    await tab.page.getByRole('heading', { level: 1 }).focus();
    await tab.press('j', 'x', 'j', 'x');
    await tab.page.getByText('2 selected').waitFor();
    await tab.expectAccessible('inbox-selected');
    await tab.press('r');
    await tab.page.getByLabel('Give to').selectOption('officer-2');
    await tab.expectAccessible('reassign');
    await tab.press('Control+Enter');
    await expectRows(officer, ['Example Kiln Works', 'Example Kiln Spares']);

    await tab.goTo('Team');
    await tab.row('officer-2').getByText('Risk referral: 2').waitFor();
    await tab.expectAccessible('team');
    await tab.row('officer-2').getByRole('link').click();
    await tab.row('moved-1').filter({ hasText: 'With officer-2' }).waitFor();
  });
}
