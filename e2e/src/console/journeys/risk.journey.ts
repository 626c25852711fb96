import { expect, test } from '@jest/globals';

export default function risk(desk) {
  test('a supervisor adds, edits and restores rules, and an auditor only reads them', async () => {
    const { riskRules } = desk.stack.client('operator');
    const before = await riskRules.get();
    const tab = await desk.open('supervisor', '/risk-rules');
    const { page } = tab;
    const fill = (name, value) => page.getByRole('dialog').getByLabel(name).fill(value);
    const save = async (reason) => {
      await fill('Reason', reason);
      await tab.button('Put in force').click();
    };
    const inForce = (later) => page.getByText(`Version ${before.version + later}, in force`).waitFor();

    await tab.button('Add a rule').click();
    await fill('Name', 'ceiling');
    await fill('Amount', '5,000');
    await fill('Currency', 'isk');
    await save('A trial');
    await page.getByText('Amount must be a number of major units').waitFor();
    await tab.expectAccessible('risk-rule-dialog');
    await fill('Amount', '5000');
    await save('A trial');
    await inForce(1);
    await page.getByText('A payment of over 5,000 ISK').waitFor();

    await tab.button('Edit ceiling').click();
    await page.getByLabel('Kind').selectOption('velocity');
    await fill('Most payments', '3');
    await fill('Within (seconds)', '5400');
    await save('By pace instead');
    await page.getByText('A payment beyond 3 in 1 hour, 30 minutes').waitFor();
    expect((await riskRules.get()).rules).toEqual([
      ...before.rules,
      { id: 'ceiling', kind: 'velocity', action: 'refer', currency: 'ISK', count: 3, seconds: 5400 },
    ]);
    await tab.expectAccessible('risk-rules');

    await page.getByRole('link', { name: `Version ${before.version}`, exact: true }).click();
    await tab.button('Restore this version').click();
    await save('The trial is over');
    await inForce(3);
    expect(await riskRules.get()).toMatchObject({ rules: before.rules, setBy: 'supervisor' });

    const reader = await desk.open('auditor', '/risk-rules');
    await reader.page.getByText('The trial is over').waitFor();
    expect(await reader.page.getByRole('button', { name: /^(Add a rule|Edit|Remove)/ }).count()).toBe(0);
  });
}
