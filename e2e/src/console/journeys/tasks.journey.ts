import { DEMO_ACCOUNTS } from '@countersign/local-stack';
import { expect, test } from '@jest/globals';
import { EXPENSES_MODEL } from '../testing/expenses-model.js';

const BARE_MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:example">
  <process id="bare" isExecutable="true">
    <startEvent id="start" /><userTask id="look" /><exclusiveGateway id="choice" /><endEvent id="end" />
    <sequenceFlow id="a" sourceRef="start" targetRef="look" />
    <sequenceFlow id="b" sourceRef="look" targetRef="choice" />
    <sequenceFlow id="c" sourceRef="choice" targetRef="end"><conditionExpression>\${approved}</conditionExpression></sequenceFlow>
  </process>
</definitions>`;

export default function tasks(desk) {
  test('a task of any model is done through its form, with every digit of an amount', async () => {
    const modeller = desk.stack.client('modeller');
    const purpose = '[a taxi](/x) <b>home</b>';
    await modeller.deploy(EXPENSES_MODEL);
    const { id } = await modeller.startProcess('expenses', 'taxi', { purpose });
    const { data } = await modeller.listTasks({ processInstanceId: id });
    const tab = await desk.open('lender', `/tasks/${data[0].id}`);

    expect(await tab.panel('Check the claim').locator('strong').innerText()).toBe(purpose);
    await tab.page.getByLabel('Amount granted').fill('90071992547409931.07');
    await tab.button('Complete task').click();
    await tab.notice('Done');
    await tab.panel('Details').getByText('90071992547409931.07').waitFor();

    await tab.visit(`/tasks/${data[0].id}`);
    await tab.notice('That task is closed');
    await tab.panel('Timeline').getByText('lender completed “Check the claim”').waitFor();
  });

  test('a task with no form sets the variables that its gateway needs', async () => {
    const modeller = desk.stack.client('modeller');
    await modeller.deploy([{ name: 'bare.bpmn', content: BARE_MODEL }]);
    const { id } = await modeller.startProcess('bare', 'bare');
    const tab = await desk.open('modeller', `/processes/${id}`);
    await tab.panel('Open tasks').getByRole('link').click();
    await tab.page.getByRole('button', { name: 'Add new' }).click();
    await tab.page.getByRole('textbox', { name: 'Name' }).fill('approved');
    await tab.page.getByRole('textbox', { name: 'Value' }).fill('true');
    await tab.panel('Process').locator('[data-container-id="look"] .token').waitFor();
    await tab.expectAccessible('task-bare');
    await tab.button('Complete task').click();

    await tab.page.getByText('Ended', { exact: true }).waitFor();
    expect(await tab.panel('Details').innerText()).toMatch(/Approved\s+Yes/);
  });

  test('a lender starts a loan from its form, and follows it to an officer', async () => {
    const tab = await desk.open('lender');
    await tab.page.getByRole('link', { name: 'Start a process' }).click();
    await tab.page.getByRole('link', { name: 'Loan' }).waitFor();
    await tab.expectAccessible('startable');
    await tab.page.getByRole('link', { name: 'Loan' }).click();
    await tab.page.getByLabel('Reference').fill('new-oven');
    await tab.page.getByLabel('Applicant').fill(DEMO_ACCOUNTS.mill.name);
    await tab.page.getByLabel('Account to pay into').fill(DEMO_ACCOUNTS.mill.id);
    await tab.page.getByLabel('Amount in euros').fill('7500.25');
    await tab.page.reload();
    await tab.page.getByLabel('Annual income').fill('90000');
    await tab.expectAccessible('start');
    await tab.button('Start').click();

    await tab.notice('Started');
    await tab.page.getByText('Waiting at: Approve the loan').waitFor();
    await tab.expectAccessible('process');

    const officer = await desk.open('officer-1', '/?search=new-oven');
    expect(await officer.row('new-oven').innerText()).toMatch(/Example Flour Mill BV.*7,500\.25 EUR/s);
    await officer.row('new-oven').getByRole('link').click();
    await officer.button('Complete task').waitFor();
    await officer.page.getByText('Waiting at: Approve the loan').waitFor();
    await officer.expectAccessible('task');
  });
}
