import { eventually } from '@countersign/testing';
import { expect, test } from '@jest/globals';

const csv = (...rows) => ({
  name: 'journey.csv',
  mimeType: 'text/csv',
  buffer: Buffer.from(['id,name,aliases', ...rows].join('\n')),
});
const KEPT = 'J1,Vladimir Morozov,';

export default function screening(desk) {
  test('an operator imports a list that drops entries, and a supervisor approves it and tries a name', async () => {
    const operator = await desk.open('operator', '/screening');
    const upload = (file) => operator.page.locator('input[type=file]').setInputFiles(file);
    await upload(csv());
    await operator.page.getByRole('alert').getByText('has no entries').waitFor();
    await upload(
      csv(`${KEPT}Volodya Moroz`, 'J2,Borealis Hull,', 'J3,Cassiopeia Hull,', 'J4,Delphinus Hull,'),
    );
    await operator.page.getByText('Version 1 of journey is in force').waitFor();
    await upload(csv(KEPT));
    await operator.page.getByText('It drops 3 of 4 entries.').waitFor();
    await operator.expectAccessible('screening-lists');

    const tab = await desk.open('supervisor', '/screening');
    const { page } = tab;
    await page.getByRole('link', { name: 'journey, version 2' }).click();
    await tab.panel('Difference').getByText('Cassiopeia Hull').waitFor();
    await tab.expectAccessible('screening-difference');
    await page.getByLabel('Show', { exact: true }).selectOption('changed');
    await page.getByText('Aliases removed: Volodya Moroz').waitFor();
    await tab.button('Approve').click();
    await page.getByRole('dialog').getByLabel('Reason').fill('They were delisted');
    await tab.button('Put in force').click();
    await page.getByText('Approved by supervisor').waitFor();

    await tab.visit('/screening/try');
    const screen = async (name, answer) => {
      await page.getByRole('textbox', { name: 'Name' }).fill(name);
      await page.keyboard.press('Enter');
      await page.getByText(answer, { exact: true }).waitFor();
    };
    await screen('Cassiopeia Hull', 'No hit');
    await screen('Морозов Владимир', 'A hit');
    expect(await tab.panel('Watchlist match').innerText()).toContain('J1 in journey, version 2');
    await tab.expectAccessible('screening-try');
  });

  test('an officer revokes a remembered clearance, and exports a blocked hit', async () => {
    const creditor = { creditorName: 'Example Frozen Holdings LLC' };
    await desk.hold('screening-cleared', creditor);
    for (const officer of ['officer-1', 'officer-2'].map((user) => desk.stack.client(user))) {
      const [task] = (await officer.listTasks({ processInstanceBusinessKey: 'screening-cleared' })).data;
      await officer.completeTask(task.id, { decision: 'approve', reason: 'A namesake', remember: true });
    }
    const { screening: api } = desk.stack.client('auditor');
    await eventually(async () =>
      expect((await api.clearances()).items[0]).toMatchObject({ correlationId: 'screening-cleared' }),
    );

    const tab = await desk.open('officer-1', '/screening/clearances');
    const { page } = tab;
    const row = page.getByRole('row').filter({ hasText: creditor.creditorName });
    await row.getByRole('button', { name: 'History' }).click();
    await page.getByText('It has not been used').waitFor();
    await tab.expectAccessible('screening-clearances');
    await row.getByRole('button', { name: 'Revoke' }).click();
    await page.getByRole('dialog').getByLabel('Reason').fill('It has a new owner');
    await tab.button('Revoke it').click();
    await row.getByText('Revoked').waitFor();

    await desk.hold('screening-blocked', creditor);
    for (const user of ['officer-1', 'officer-2']) await desk.vote(user, 'screening-blocked', 'block');
    await eventually(async () =>
      expect((await api.hits()).items.at(-1)).toMatchObject({ correlationId: 'screening-blocked' }),
    );
    await page.getByRole('link', { name: 'Blocked and rejected' }).click();
    await page.locator('a[href="/payments/screening-blocked"]', { hasText: creditor.creditorName }).waitFor();
    await tab.expectAccessible('screening-hits');
    expect((await tab.download('Export as CSV')).text).toContain('screening-blocked');
    await page.getByLabel('Up to').fill('2001-01-01');
    await page.getByText('Nothing was blocked or rejected').waitFor();
  });
}
