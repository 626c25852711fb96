import { DEMO_ACCOUNTS, OUTSIDE_CREDITOR } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { modelFile, personsTask } from '../../seam/testing/models.js';
import { EXPENSES_MODEL } from '../testing/expenses-model.js';

const DEBTOR = DEMO_ACCOUNTS.bakery.id;
const REFERRAL = { ...OUTSIDE_CREDITOR, amount: { value: '12000.00', currency: 'EUR' } };

export default function cases(desk) {
  const { open, hold, vote: voteElsewhere } = desk;
  let stack, client;

  beforeAll(() => {
    stack = desk.stack;
    client = stack.client('client');
  });

  const balances = () => stack.access.client('operator').getAccount(DEBTOR);
  const minor = ({ value }) => BigInt(value.replace('.', ''));

  describe('a sanctions hit', () => {
    test('settles once two officers, one after the other at one desk, have approved it', async () => {
      await hold('approved');
      const tab = await open();
      await tab.button('Sign in').waitFor();
      await tab.expectAccessible();
      await tab.signIn('officer-1');
      expect(await tab.row('approved').innerText()).toMatch(
        /Example Embargoed Trading Ltd.*1,250\.50 EUR.*Sanctions hit.*left/s,
      );
      await tab.expectAccessible('inbox');

      await tab.openFromInbox('approved');
      await tab.page.getByText('Waiting at: First review').waitFor();
      const words = ['Example', 'Embargoed', 'Trading', 'Ltd'];
      expect(await tab.panel('Watchlist match').locator('mark').allInnerTexts()).toEqual([
        ...words,
        ...words,
      ]);
      await tab.panel('Process').locator('[data-container-id="firstReview"] .token').waitFor();
      await tab.panel('Process').locator('.bjs-powered-by').click({ trial: true });
      await tab.page.locator('a[href$="/namespaces/default/workflows/payment%2Fapproved"]').waitFor();

      await tab.page.getByRole('radio', { name: /^Approve/ }).check();
      await tab.button('Submit decision').click();
      await tab.page.getByText('Field is required.').waitFor();
      await tab.expectAccessible('case');
      await tab.reason.fill('   ');
      await tab.button('Submit decision').click();
      expect(await tab.notice('This did not go through')).toContain('Reason is required.');
      await tab.decide('Approve', 'Another company of the same name');
      await tab.signOut();

      await tab.signIn('officer-2');
      await tab.openFromInbox('approved');
      expect(await tab.panel('Decisions').innerText()).toMatch(/Approve.*officer-1.*Another company/s);
      expect((await client.getPayment('approved')).status).toBe('in_review');
      await tab.decide('Approve', 'The register agrees');

      expect(await tab.notice('Settled')).toContain('booked to the creditor');
      expect((await client.getPayment('approved')).status).toBe('settled');
      await tab.expectAccessible();
    });

    test('tells the first officer why they cannot give the second approval', async () => {
      const tab = await open('officer-1', await hold('twice'));
      await tab.decide('Approve', 'Looks fine to me');

      expect(await tab.notice('You cannot do this task')).toMatch(/different person/i);
      expect(await tab.button('Submit decision').count()).toBe(0);
      await tab.expectAccessible();
    });

    test('is unwound when it is rejected', async () => {
      const before = await balances();
      const tab = await open('officer-2', await hold('rejected'));
      await voteElsewhere('officer-1', 'rejected', 'reject');
      await tab.panel('Second review').waitFor();
      await tab.decide('Reject', 'The invoice does not fit');

      expect(await tab.notice('Rejected')).toContain('unwound');
      expect(await balances()).toEqual(before);
    });

    test('is frozen when it is blocked', async () => {
      const before = await balances();
      const path = await hold('blocked');
      await voteElsewhere('officer-1', 'blocked', 'block');
      const tab = await open('officer-2', path);
      await tab.decide('Block', 'It is the listed company');

      expect(await tab.notice('Blocked')).toContain('frozen');
      expect((await client.getPayment('blocked')).status).toBe('blocked');
      expect(minor(before.booked) - minor((await balances()).booked)).toBe(125050n);
    });

    test('shows markup in a name, a remittance and a reason as text', async () => {
      const creditorName = '<img src=x> Example Embargoed Trading Ltd <b>&amp;</b>';
      const remittance = '<a href="/x">Invoice</a> **7** {{1 + 1}}';
      await hold('markup', { creditorName, remittance });
      const tab = await open('officer-1');
      expect(await tab.row('markup').getByRole('link').innerText()).toBe(creditorName);
      await tab.openFromInbox('markup');
      await tab.decide('Reject', '<i>Odd</i> name');

      expect(await tab.page.getByRole('heading', { level: 1 }).innerText()).toContain(creditorName);
      expect(await tab.panel('Watchlist match').innerText()).toContain(creditorName);
      expect(await tab.panel('Payment').innerText()).toContain(remittance);
      expect(await tab.page.locator('main :is(img, b, i, a[href="/x"])').count()).toBe(0);
    });
  });

  test('a referral that is cancelled under an open form says so, and keeps what was typed', async () => {
    const tab = await open('officer-1', await hold('cancelled', REFERRAL));
    expect(await tab.panel('Risk rule').innerText()).toMatch(/10,?000/);
    await tab.reason.fill('I rang the customer');
    await client.cancelPayment('cancelled');

    expect(await tab.notice('Withdrawn')).toContain('No decision is needed');
    await tab.page.getByText('The payment was cancelled').waitFor();
    expect(await tab.button('Submit decision').count()).toBe(0);
    expect(await tab.panel('Your unsent draft').innerText()).toContain('I rang the customer');
    await tab.expectAccessible();
  });

  test('what was typed outlasts a reload, an outage, an expired token and an ended session', async () => {
    const tab = await open('officer-1', await hold('draft', REFERRAL));
    await tab.page.getByRole('radio', { name: /^Approve/ }).check();
    await tab.reason.fill('Half a thought');
    await tab.page.reload();
    expect(await tab.reason.inputValue()).toBe('Half a thought');

    await tab.panel('Process').locator('.token').waitFor();
    await tab.page.context().setOffline(true);
    await tab.button('Submit decision').click();
    expect(await tab.notice('This did not go through')).toContain('does not answer');
    await tab.notice('This page may be out of date');
    await tab.page.context().setOffline(false);

    await tab.alterTokens({ access_token: 'no-longer-accepted' });
    await tab.button('Take').click();
    await tab.button('Give back').waitFor();
    expect(await tab.reason.inputValue()).toBe('Half a thought');

    await tab.alterTokens({ expires_at: 1, refresh_token: 'no-longer-accepted' });
    await tab.button('Sign in again').click();
    expect(await tab.reason.inputValue()).toBe('Half a thought');
    await tab.button('Submit decision').click();
    await tab.notice('Settled');
  });

  test('the inbox fills by itself, pages, and works by keyboard', async () => {
    await stack.access.client('modeller').deploy(EXPENSES_MODEL);
    const tab = await open('operator');
    await tab.page.getByText('Nothing is waiting for you').waitFor();
    await tab.expectAccessible();
    for (let claim = 1; claim <= 27; claim++) {
      await stack.access.client('modeller').startProcess('expenses', `claim-${claim}`, { purpose: 'Travel' });
    }
    await tab.page.getByText('1–25 of 27').waitFor();
    await tab.button('Next').press('Enter');
    await tab.page.getByText('26–27 of 27').waitFor();

    const second = await tab.page.locator('tbody a').nth(1).getAttribute('href');
    await tab.page.reload();
    await tab.page.getByText('26–27 of 27').waitFor();
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await tab.page.keyboard.press(key);
    await tab.button('Take').click();
    await tab.button('Give back').waitFor();
    expect(new URL(tab.page.url()).pathname).toBe(second);

    await tab.visit('/?view=mine');
    await tab.page.getByText('1–1 of 1').waitFor();
    expect(await tab.page.locator('tbody a').getAttribute('href')).toBe(second);
  });

  test('a task of any model is done through its form, with every digit of an amount', async () => {
    const modeller = stack.access.client('modeller');
    const purpose = '[a taxi](/x) <b>home</b>';
    await modeller.deploy(EXPENSES_MODEL);
    const { id } = await modeller.startProcess('expenses', 'taxi', { purpose });
    const { data } = await modeller.listTasks({ processInstanceId: id });
    const tab = await open('operator', `/tasks/${data[0].id}`);

    expect(await tab.panel('Check the claim').locator('strong').innerText()).toBe(purpose);
    await tab.expectAccessible();
    await tab.page.getByLabel('Amount granted').fill('90071992547409931.07');
    await tab.button('Complete task').click();
    await tab.notice('Done');

    const history = `${stack.urls.tasks}/process-api/history/historic-variable-instances`;
    const stored = await fetch(`${history}?processInstanceId=${id}&variableName=granted`, {
      headers: { authorization: `Bearer ${await stack.token('modeller')}` },
    });
    expect((await stored.json()).data[0].variable.value).toBe('90071992547409931.07');
  });

  test('an operator is shown an undo that is stuck, and acknowledges it', async () => {
    // No worker serves this saga, so its undo can never run.
    const model = await stack.access
      .client('modeller')
      .deploy([modelFile('card-check', { check: personsTask('check') })]);
    await stack.access.client('modeller-2').approveDeployment(model.id);
    const plan = [
      { approval: 'check', model: 'card-check', people: 1, deadlineMs: 600_000 },
      { step: 'issue' },
    ];
    const declaration = { name: 'card', plan, inputSchema: { type: 'object' }, startableBy: ['client'] };
    await stack.access.client('saga-worker').declareSaga(declaration);
    await client.startSaga('card', 'stuck', {});
    await client.cancelSaga('card', 'stuck');
    const { id } = await eventually(async () => {
      const filter = { processInstanceBusinessKey: 'stuck', processDefinitionKey: 'saga-repair' };
      const { data } = await stack.access.client('operator').listTasks(filter);
      expect(data).toHaveLength(1);
      return data[0];
    });
    const tab = await open('operator', `/tasks/${id}`);

    expect(await tab.panel('Details').innerText()).toContain('issue.undo');
    await tab.page.getByRole('radio').check();
    await tab.page.getByRole('textbox').fill('The worker was down');
    await tab.button('Complete task').click();
    expect(await tab.notice('Decision recorded')).toContain('Acknowledged');
  });

  test('an auditor reads a case but cannot act, and a modeller cannot open it', async () => {
    const path = await hold('watched');
    const auditor = await open('auditor', path);
    expect(await auditor.notice('You cannot do this task')).toMatch(/auditor/i);

    const modeller = await open('modeller', path);
    await modeller.page.getByText('You cannot open this case').waitFor();
    await modeller.expectAccessible();
  });
}
