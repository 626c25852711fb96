import { Http } from '@countersign/client';
import { Bank } from '@countersign/harness';
import { eventually } from '@countersign/testing';
import { expect, test } from '@jest/globals';
import { modelFile, personsTask } from '../../seam/testing/models.js';

const rowWith = (tab, panel, text) => tab.panel(panel).getByRole('row').filter({ hasText: text });

const FAILING_JOB = `<serviceTask id="price" flowable:async="true" flowable:expression="\${quote.total}"><extensionElements>
  <flowable:failedJobRetryTimeCycle>R1/PT1S</flowable:failedJobRetryTimeCycle></extensionElements></serviceTask>`;

export default function (desk) {
  const { open } = desk;

  test('an operator finds the cause of a stuck undo, a dead letter and a parked message, and retries each', async () => {
    const { stack } = desk;
    const [client, modeller, worker] = ['client', 'modeller', 'saga-worker'].map((user) =>
      stack.client(user),
    );
    const plan = [{ approval: 'check', model: 'safe-check', people: 1, deadlineMs: 600_000 }];
    // No worker serves the step that follows, or its undo.
    await worker.declareSaga({
      name: 'safe',
      plan: [...plan, { step: 'open' }],
      inputSchema: {},
      startableBy: ['client'],
    });
    await modeller.deploy([modelFile('quoting', { price: FAILING_JOB })]);
    const [instance] = await Promise.all([
      modeller.startProcess('quoting'),
      ...['safe-1', 'safe-2'].map((id) => client.startSaga('safe', id, {})),
    ]);
    await client.cancelSaga('safe', 'safe-2');

    const tab = await open('operator', '/operations');
    const stuck = rowWith(tab, 'Stuck steps and undos', 'safe-2');
    const dead = rowWith(tab, 'Dead letters', 'quoting');
    const parked = (id) => rowWith(tab, 'parked by the task service', id);
    await stuck.getByText('No worker has taken the step.').waitFor();
    expect(await stuck.innerText()).toMatch(/being undone[^]*open\.undo/);
    await stuck.getByRole('button', { name: 'Retry' }).click();
    await tab.page.getByText('safe-2 was told to try again').waitFor();
    expect(await dead.innerText()).toContain('There is no variable "quote"');
    await parked('safe-1').getByRole('button', { name: 'Replay' }).click();
    expect(await tab.notice('This did not go through')).toMatch(/stays parked.*is not deployed/);
    await tab.expectAccessible('operations');

    const process = new Http(`${stack.urls.tasks}/process-api`, await stack.token('modeller'));
    const body = [{ name: 'quote', type: 'json', value: { total: 1 } }];
    await process.json('PUT', `/runtime/process-instances/${instance.id}/variables`, { body });
    await dead.getByRole('button', { name: 'Retry' }).click();
    await eventually(async () =>
      expect(
        (await process.json('GET', `/history/historic-process-instances/${instance.id}`)).endTime,
      ).toBeTruthy(),
    );

    const { id } = await modeller.deploy([modelFile('safe-check', { check: personsTask('check') })]);
    await stack.client('modeller-2').approveDeployment(id);
    await parked('safe-1').getByRole('button', { name: 'Replay' }).click();
    await desk.caseOf('safe-1');
    await parked('safe-2').getByRole('button', { name: 'Discard' }).click();
    await tab.reason.fill('It was cancelled');
    await tab.button('Discard').click();
    await parked('safe-2').waitFor({ state: 'detached' });
  });

  test('an operator pauses and resumes, and an auditor sees the books and the charts but no controls', async () => {
    const bank = new Bank(desk.stack.access);
    const [order] = await Promise.all([bank.order(), bank.inReview('referral')]);
    const operator = await open('operator', '/operations');
    await operator.button('Pause processing').click();
    await operator.reason.fill('Ledger upgrade');
    await operator.button('Pause').click();
    try {
      expect(await operator.notice('Processing is paused')).toContain('Ledger upgrade');
      await bank.as('client').pay(order);
      expect((await bank.as('operator').getTimeline(order.correlationId)).explanation.standing).toBe(
        'Processing is paused.',
      );
      await operator.button('Resume processing').click();
      await operator.button('Resume').click();
      expect((await bank.ended(order)).status).toBe('settled');
    } finally {
      await bank.as('operator').processing.resume();
    }

    const auditor = await open('auditor', '/operations');
    await auditor.button('Reconcile now').click();
    await auditor.panel('Last reconciliation').getByText('Run by auditor').waitFor();
    await auditor.notice('The books are whole');
    expect(await auditor.page.getByRole('button', { name: /^(Pause|Retry|Replay|Discard)/ }).count()).toBe(0);
    await auditor.expectAccessible('operations-auditor');

    await auditor.page.getByRole('link', { name: 'Activity' }).click();
    for (const chart of ['Throughput', 'Outcomes', 'Review age'])
      await auditor.panel(chart).locator('.recharts-bar-rectangle path').first().waitFor();
    await auditor.panel('Latency').locator('.recharts-line-dot').first().waitFor();
    await auditor.expectAccessible('activity');
  });

  test('a service that is away hides only its own lists, and an officer is told whom the area is for', async () => {
    const tab = await open('operator');
    await tab.page.route(`${desk.stack.urls.payments}/**`, (route) => route.abort());
    await tab.goTo('Operations');
    await tab.page.getByText('Could not load the stuck steps and undos').waitFor();
    await tab.page.getByRole('group', { name: 'Dead letters' }).getByText(/^\d+$/).waitFor();
    await tab.expectAccessible('operations-failed');

    const officer = await open('officer-1', '/operations/activity');
    await officer.page.getByText('It is for operators and auditors.').waitFor();
  });
}
