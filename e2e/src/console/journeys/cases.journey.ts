import { DEMO_ACCOUNTS, OUTSIDE_CREDITOR } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { Stores } from '../../rig/stores.js';
import { modelFile, personsTask } from '../../seam/testing/models.js';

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
      await tab.expectAccessible('signed-out');
      await tab.signIn('officer-1');
      expect(await tab.row('approved').innerText()).toMatch(
        /Example Embargoed Trading Ltd.*1,250\.50 EUR.*Sanctions hit.*left/s,
      );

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
      await tab.page.getByLabel('Remember this clearance').check();
      await tab.decide('Approve', 'Another company of the same name');
      await tab.signOut();

      await tab.signIn('officer-2');
      await tab.openFromInbox('approved');
      expect(await tab.panel(/^Decisions/).innerText()).toMatch(
        /officer-1.*Approve.*Another company.*Ticked “Remember”/s,
      );
      expect((await client.getPayment('approved')).status).toBe('in_review');
      await tab.decide('Approve', 'The register agrees');

      expect(await tab.notice('Settled')).toContain('booked to the creditor');
      expect((await client.getPayment('approved')).status).toBe('settled');
      await tab.panel('Timeline').getByText('Ended: settled').waitFor();
      expect(await tab.panel('Timeline').innerText()).toMatch(
        /Accepted.*: hit.*Process started.*officer-1 approved.*officer-2 approved.*Book.*Ended: settled/s,
      );
      await tab.expectAccessible('case-settled');
    });

    test('open before two officers at once goes to the one who takes it, and to the other second', async () => {
      const path = await hold('contested');
      const [one, other] = await Promise.all([open('officer-1', path), open('officer-2', path)]);
      await other.reason.fill('I was still reading');
      await one.button('Take').click();

      expect(await other.notice('You cannot do this task')).toContain('officer-1 has this task');
      expect(await other.panel('Your unsent draft').innerText()).toContain('I was still reading');
      await one.decide('Reject', 'No such supplier');
      expect(await one.notice('You cannot do this task')).toMatch(
        /You took an earlier step.*different person/,
      );
      expect(await one.button('Submit decision').count()).toBe(0);
      await one.expectAccessible('case-barred');

      await other.panel('Second review').waitFor();
      expect(await other.reason.inputValue()).toBe('');
      await other.decide('Reject', 'Nor in the register');
      await one.notice('Rejected');
    });

    test('shows the earlier decisions on its party, however the name is written', async () => {
      const party = (creditorName, creditorAccount) => ({ creditorName, creditorAccount });
      await hold('earlier', party('Example Frozen Holdings LLC', 'NL91ABNA0417164300'));
      for (const officer of ['officer-1', 'officer-2']) await voteElsewhere(officer, 'earlier', 'reject');
      const tab = await open(
        'officer-1',
        await hold('later', party('EXAMPLE FROZEN Holdings, LLC', 'BE68539007547034')),
      );

      const earlier = tab.panel('Earlier decisions').getByRole('article');
      expect(await earlier.innerText()).toMatch(
        /Rejected.*Example Frozen Holdings LLC.*The view of officer-2/s,
      );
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

      expect(await tab.heading()).toContain(creditorName);
      expect(await tab.panel('Watchlist match').innerText()).toContain(creditorName);
      expect(await tab.panel('Payment').innerText()).toContain(remittance);
      expect(await tab.page.locator('main :is(img, b, i, a[href="/x"])').count()).toBe(0);
    });
  });

  test('a referral that is cancelled under an open form says so, and keeps what was typed', async () => {
    const tab = await open('officer-1', await hold('cancelled', REFERRAL));
    expect(await tab.panel('Risk rule').innerText()).toMatch(/10,?000/);
    await tab.reason.pressSequentially('I rang the customer');
    await client.cancelPayment('cancelled');

    expect(await tab.notice('Withdrawn')).toContain('No decision is needed');
    // The rest of the sentence must not be taken for shortcuts.
    await tab.page.keyboard.type(' unanswered');
    await tab.page.getByText('The payment was cancelled').waitFor();
    expect(await tab.button('Submit decision').count()).toBe(0);
    expect(await tab.panel('Your unsent draft').innerText()).toContain('I rang the customer');
    await tab.panel('Timeline').getByText('Ended: cancelled').waitFor();
    expect(await tab.panel('Timeline').innerText()).toMatch(
      /opened.*Cancel: requested.*withdrew.*Release the funds/s,
    );
    await tab.expectAccessible('case-withdrawn');
  });

  test('an approval that crosses a cancel on its way is too late, and the page says why', async () => {
    const tab = await open('officer-1', await hold('overtaken', REFERRAL));
    const before = await balances();
    const stores = new Stores(stack.urls.postgres);
    const withdrawal = await stores.hold('tasks.seam_inbox');
    try {
      await client.cancelPayment('overtaken');
      await eventually(async () => expect((await client.getPayment('overtaken')).status).toBe('cancelled'));
      await tab.decide('Approve', 'The contract is on file');
    } finally {
      await withdrawal.release();
      await stores.close();
    }

    await tab.page.getByText('The saga ended as cancelled').waitFor();
    expect(await tab.notice('Too late')).toMatch(/changed nothing.*cancel/s);
    expect((await balances()).booked).toEqual(before.booked);
  });

  test('what was typed outlasts a reload, an outage, an expired token and an ended session', async () => {
    const tab = await open('officer-1', await hold('draft', REFERRAL));
    await tab.page.getByRole('radio', { name: /^Approve/ }).check();
    await tab.reason.fill('Half a thought');
    await tab.page.reload();
    expect(await tab.reason.inputValue()).toBe('Half a thought');

    await tab.reason.fill('Half a thought.');
    await tab.page.getByText('Draft saved').waitFor();
    const otherDesk = await open('officer-1', new URL(tab.page.url()).pathname);
    expect(await otherDesk.reason.inputValue()).toBe('Half a thought.');
    await otherDesk.page.close();

    await tab.panel('Process').locator('.token').waitFor();
    await tab.page.context().setOffline(true);
    await tab.reason.fill('Half a thought');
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

  test('an officer comments, attaches a file that can only be saved, and asks the sender', async () => {
    const tab = await open('officer-1', await hold('asked'));
    const notes = tab.panel('Notes');
    await notes.getByRole('textbox').waitFor();
    await tab.page.keyboard.press('c');
    await tab.page.keyboard.type('Rang <b>the branch</b>');
    await tab.page.keyboard.press('Control+Enter');
    await notes.getByRole('article').getByText('Rang <b>the branch</b>').waitFor();

    const file = { name: 'Bericht ü.html', mimeType: 'text/html', buffer: Buffer.from('<h1>Report</h1>') };
    await notes.locator('input[type="file"]').setInputFiles({ ...file, buffer: Buffer.alloc(5_000_001) });
    expect(await tab.notice('This did not go through')).toContain('5 MB');
    await notes.locator('input[type="file"]').setInputFiles(file);
    expect(await tab.download(`Download ${file.name}`)).toEqual({ name: file.name, text: '<h1>Report</h1>' });

    await tab.page.keyboard.press('q');
    await tab.page.getByRole('checkbox', { name: 'What is this payment for?' }).check();
    await tab.expectAccessible('ask');
    await tab.button('Send').click();
    await notes.getByText('No answer yet').waitFor();

    const sender = await open('client');
    await sender.page.getByRole('link', { name: 'Read and answer' }).click();
    const question = sender.panel('1,250.50 EUR to Example Embargoed');
    await question.getByRole('textbox').fill('A dough mixer');
    await question.locator('input[type="file"]').setInputFiles({ ...file, name: 'invoice.html' });
    expect(await sender.page.locator('main').innerText()).not.toMatch(/officer|sanction|watchlist/i);
    await sender.expectAccessible('questions');
    await sender.button('Send the answer').click();
    await sender.notice('Your answer was sent');

    await notes.getByText('A dough mixer').waitFor();
    expect((await tab.download('Download invoice.html')).text).toBe('<h1>Report</h1>');
    expect(await tab.panel('Timeline').innerText()).toMatch(
      /commented.*attached.*asked the sender.*client answered/s,
    );
    await tab.expectAccessible('case-notes');
  });

  test('a return is shown as one, and ends with the funds back', async () => {
    const payment = {
      ...OUTSIDE_CREDITOR,
      debtorAccount: DEBTOR,
      amount: { value: '75.00', currency: 'EUR' },
    };
    await client.pay({ ...payment, correlationId: 'paid-twice' });
    await eventually(async () => expect((await client.getPayment('paid-twice')).status).toBe('settled'));
    const request = {
      correlationId: 'taken-back',
      payment: 'paid-twice',
      returnReason: 'AM05',
      note: 'Sent twice',
    };
    await stack.client('operator').returnPayment(request);
    const tab = await open('officer-2', await desk.caseOf('taken-back'));

    expect(await tab.panel('Request to return').innerText()).toMatch(/operator.*AM05.*Sent twice/s);
    expect(await tab.heading()).toBe('Return of 75.00 EUR to Example Bakery GmbH');
    await voteElsewhere('officer-1', 'taken-back', 'approve');
    await tab.panel(/^Decisions/).waitFor();
    await tab.decide('Approve', 'It is a duplicate');
    expect(await tab.notice('Settled')).toContain('returned to the debtor');
    await tab.expectAccessible('case-return');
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
    await tab.page.locator('.task-form').getByRole('textbox').fill('The worker was down');
    await tab.button('Complete task').click();
    expect(await tab.notice('Decision recorded')).toContain('Acknowledged');
  });

  test('an auditor reads a case but cannot act, and a modeller cannot open it', async () => {
    const path = await hold('watched');
    const auditor = await open('auditor', path);
    expect(await auditor.notice('You cannot do this task')).toMatch(/auditor/i);

    const modeller = await open('modeller', path);
    await modeller.page.getByText('You cannot open this case').waitFor();
    await modeller.expectAccessible('case-refused');
  });
}
