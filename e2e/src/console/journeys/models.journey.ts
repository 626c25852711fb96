import { readFileSync } from 'node:fs';
import { OUTSIDE_CREDITOR } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { afterAll, expect, test } from '@jest/globals';

const REFERRAL = { ...OUTSIDE_CREDITOR, amount: { value: '10000.00', currency: 'EUR' } };
const SHIPPED = ['bpmn', 'chain.dmn', 'decision.form'].map((ending) => ({
  name: `risk-review.${ending}`,
  content: readFileSync(new URL(`../../../../models/risk-review.${ending}`, import.meta.url), 'utf8'),
}));
/** A class name that only each editor's code has. */
const EDITORS = ['bpmn-icon-lasso-tool', 'dmn-decision-table-container', 'fjs-palette-field'];

export default function models(desk) {
  const { open, hold, vote } = desk;
  const as = (user) => desk.stack.client(user);
  const openTasks = async (id) =>
    (await as('auditor').listTasks({ processInstanceBusinessKey: id })).data.map(({ name }) => name);
  const settles = (id) =>
    eventually(async () => expect((await as('client').getPayment(id)).status).toBe('settled'));

  afterAll(async () => as('supervisor').approveDeployment((await as('modeller').deploy(SHIPPED)).id));

  const field = ({ page }, name) =>
    page.getByRole('region', { name: 'Properties' }).getByLabel(name, { exact: true });
  const fileTab = ({ page }, name) => page.getByRole('tab', { name }).click();
  async function submit(tab, note) {
    await tab.button('Submit').click();
    await tab.page.getByRole('textbox', { name: 'What changed, and why' }).fill(note);
    await tab.button('Submit it').click();
  }

  test('a changed approval chain takes a second person, and then only new cases follow it', async () => {
    await hold('chain-before', REFERRAL);
    const tab = await open();
    const { page } = tab;
    const scripts = [];
    page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.url()));
    const editorsLoaded = async () => {
      const code = await Promise.all([...new Set(scripts)].map(async (url) => (await fetch(url)).text()));
      return EDITORS.map((name) => code.some((text) => text.includes(name)));
    };
    await tab.signIn('modeller');
    await tab.goTo('Models');
    await page.getByRole('link', { name: 'Risk review', exact: true }).waitFor();
    await tab.expectAccessible('models');
    await page.getByRole('link', { name: 'Risk review', exact: true }).click();
    await page.locator('[data-element-id="reviewReferral"]').waitFor();
    await page.getByRole('textbox', { name: 'Reason' }).waitFor();
    await tab.expectAccessible('model');
    expect(await editorsLoaded()).toEqual([false, false, false]);

    await page.getByRole('link', { name: 'Edit', exact: true }).click();
    await tab.panel('Properties').waitFor();
    await page.locator('[data-element-id="confirmApproval"]').click();
    expect(await editorsLoaded()).toEqual([true, false, false]);
    expect(await page.locator('.annotation.commits').count()).toBe(2);
    expect(await page.locator('.bjs-powered-by').isVisible()).toBe(true);
    await tab.panel('Transactions').getByRole('button', { name: /^T1/ }).click();
    await page.locator('[data-element-id="chooseChain"].in-transaction').waitFor();
    await tab.expectAccessible('modeller');
    await field(tab, 'Different from').fill('nowhere');
    await tab.panel('Findings').getByText('engine-refuses').waitFor();
    await page.locator('[data-element-id="confirmApproval"].has-error').waitFor();
    await tab.button('Undo').click();
    await tab.panel('Findings').getByText('nothing wrong').waitFor();
    await field(tab, 'Name').fill('Countersign it');

    await fileTab(tab, 'risk-review.chain.dmn');
    await page.locator('td[data-element-id="risk-review-chain-any-second"]').click();
    await page.locator('td .cm-content').fill('"compliance-supervisors"');
    await tab.expectAccessible('modeller-table');

    await fileTab(tab, 'risk-review.decision.form');
    await page.locator('.fjs-element[data-id="reason"]').click();
    await page.locator('[data-group-id="group-general"] .bio-properties-panel-group-header').click();
    await page.getByLabel('Field label').fill('Your grounds');
    await page.locator('.fjs-form-field-label', { hasText: 'Your grounds' }).waitFor();
    await tab.expectAccessible('modeller-form');
    expect(await editorsLoaded()).toEqual([true, true, true]);

    await page.reload();
    await fileTab(tab, 'Compare');
    const differences = (name) =>
      page.getByRole('list', { name: `Differences in risk-review.${name}` }).innerText();
    expect(await differences('bpmn')).toMatch(
      /^Changed\s+Countersign it\s+User task\s+Name\s+Confirm the approval Countersign it$/,
    );
    expect(await differences('decision.form')).toMatch(/Label\s+Reason Your grounds/);
    expect(await page.locator('tr[data-how="added"]').innerText()).toContain('"compliance-supervisors"');
    await submit(tab, 'A supervisor confirms every referral.');
    expect(await tab.notice('It is not live yet')).toContain('somebody else approves it');
    expect(await tab.button('Approve').count()).toBe(0);
    await hold('chain-meanwhile', REFERRAL);

    const second = await open('modeller-2', '/models/changes');
    await second.page.getByRole('link', { name: /^Risk review/ }).click();
    await second.page.locator('.was-changed').nth(1).waitFor();
    await second.page.getByRole('textbox', { name: 'Your grounds' }).waitFor();
    await second.page.getByText('A supervisor confirms every referral.').waitFor();
    await second.expectAccessible('change');
    await second.button('Approve').click();
    await second.button('Approve and go live').click();
    await second.notice('It is live');

    await hold('chain-after', REFERRAL);
    for (const id of ['chain-before', 'chain-meanwhile', 'chain-after'])
      await vote('officer-1', id, 'approve');
    await Promise.all([settles('chain-before'), settles('chain-meanwhile')]);
    expect(await openTasks('chain-after')).toEqual(['Countersign it']);
    await expect(vote('officer-2', 'chain-after', 'approve')).rejects.toThrow();
    await vote('supervisor', 'chain-after', 'approve');
    await settles('chain-after');
  }, 180_000);

  test('a change that came by the API is refused with a reason, and its author goes on from a copy', async () => {
    const [diagram] = SHIPPED;
    await expect(as('modeller').deploy([diagram], { basedOn: [] })).rejects.toMatchObject({ status: 409 });
    const { id } = await as('modeller').deploy([
      {
        ...diagram,
        content: diagram.content.replace('Review the referral', '<b>Skim</b>'.replaceAll('<', '&lt;')),
      },
    ]);
    const judge = await open('supervisor', `/models/changes/${id}`);
    await judge.button('Refuse').click();
    await judge.reason.fill('The name says too little.');
    await judge.button('Refuse it').click();
    expect(await judge.notice('supervisor refused it')).toContain('The name says too little.');
    await judge.visit('/models/new');
    await judge.page.getByText('You cannot edit models').waitFor();

    const author = await open('modeller', `/models/changes/${id}`);
    await author.page.getByRole('link', { name: 'Edit a copy' }).click();
    await field(author, 'Element').selectOption('reviewReferral');
    expect(await field(author, 'Name').inputValue()).toBe('<b>Skim</b>');
  });

  test('a new process, which answers no saga, is drawn with what the engine reads and is live at once', async () => {
    const tab = await open('modeller', '/models/new');
    const { page } = tab;
    await field(tab, 'Id').fill('drawn');
    await field(tab, 'Id').press('Enter');
    await field(tab, 'Element').selectOption('task');
    await field(tab, 'Candidate groups').fill('${team}');
    await tab.button('Add to inputs').click();
    await field(tab, 'Name 1').fill('team');
    await field(tab, 'Value 1').fill('operators');
    await field(tab, 'Different from').fill('nowhere');
    await page.locator('.annotation.error').waitFor();
    await submit(tab, 'A first try');
    expect(await tab.notice('The engine refuses it')).toContain('nowhere');
    await tab.button('Cancel').click();
    await field(tab, 'Different from').fill('');

    await field(tab, 'Different from').blur();
    await page.locator('.djs-container > svg').focus();
    await page.keyboard.press('Control+c');
    await page.locator('.djs-container').hover({ position: { x: 400, y: 400 } });
    await page.keyboard.press('Control+v');
    await page.locator('.djs-container').hover({ position: { x: 480, y: 420 } });
    await page.locator('.djs-drag-group').waitFor();
    await page.mouse.down();
    await page.mouse.up();
    await eventually(async () => expect(await field(tab, 'Id').inputValue()).not.toBe('task'));
    expect([
      await field(tab, 'Candidate groups').inputValue(),
      await field(tab, 'Value 1').inputValue(),
    ]).toEqual(['${team}', 'operators']);
    await tab.button('Undo').click();

    await submit(tab, 'A first try');
    await tab.notice('It is live');
    await as('modeller').startProcess('drawn', 'drawn-1');
    expect(
      (await as('auditor').listTasks({ processInstanceBusinessKey: 'drawn-1', candidateGroup: 'operators' }))
        .total,
    ).toBe(1);
  });
}
