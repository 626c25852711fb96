import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sketch } from '@countersign/bpmn';
import { packageRoot } from '@countersign/runtime';
import { digestOfFacts } from '@countersign/seam';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import {
  FACTS,
  auditor,
  listOf,
  modeller,
  officer1,
  officer2,
  openTestSide,
  operator,
  person,
  supervisor,
} from './testing/test-side.js';

let t, pay;
beforeAll(async () => void (t = await openTestSide()));
beforeEach(() => void (pay = randomUUID()));
afterAll(() => t.close());

const theCase = async (caller) => (await t.casesOf(pay, caller))[0];
const refusalOf = (work) =>
  work.then(
    () => 'done',
    (error) => error.code ?? error.kind,
  );

describe('a sanctions hit', () => {
  test.each(['approve', 'reject', 'block'])('is decided %s by two officers who agree', async (decision) => {
    await t.request(pay);
    await t.vote(pay, officer1, decision);
    expect((await theCase(officer1)).tasks).toMatchObject([
      { mayAct: false, whyNot: { code: 'different-person' } },
    ]);
    expect(await t.sent(pay)).toEqual([]);
    await t.vote(pay, officer2, decision);

    const { id, votes } = await theCase();
    expect(votes.map(({ reason }) => reason)).toEqual(['officer-1 checked', 'officer-2 checked']);
    const value = {
      outcome: decision,
      processInstanceId: id,
      factsDigest: digestOfFacts(FACTS),
      votes: ['officer-1', 'officer-2'].map((subject) => ({
        subject,
        decision,
        groups: ['compliance'],
        ticked: [],
      })),
    };
    expect(await t.sent(pay)).toMatchObject([{ step: 'hit:1', body: { value } }]);
  });

  test('is settled, after a disagreement, by a supervisor who gave neither vote', async () => {
    await t.request(pay, { dueAt: undefined });
    await t.vote(pay, supervisor, 'approve');
    await t.vote(pay, officer2, 'reject');
    expect(await refusalOf(t.vote(pay, supervisor, 'approve'))).toBe('different-person');
    const second = person('supervisor-2', ...supervisor.roles);
    const [task] = (await theCase()).tasks;
    await t.engine.tasks.act(second, task.id, { action: 'assign', assignee: 'officer-1' });
    expect(await refusalOf(t.vote(pay, officer1, 'approve'))).toBe('not-candidate');

    await t.engine.tasks.act(second, task.id, { action: 'unclaim' });
    await t.vote(pay, second, 'block');
    expect(await theCase()).toMatchObject({ state: 'decided', outcome: 'block' });
  });

  test('goes to supervisors at its deadline, which decides nothing', async () => {
    t.engine.startJobs();
    await t.request(pay, { dueAt: new Date(Date.now() - 1) });
    const notice = await eventually(async () => {
      const { tasks } = await theCase(supervisor);
      expect(tasks).toMatchObject([
        { name: 'First review' },
        { mayAct: true, decisions: [], fields: ['note'] },
      ]);
      return tasks[1];
    });
    const complete = (values) =>
      t.engine.tasks.act(supervisor, notice.id, { action: 'complete' }, listOf(values));
    expect(await refusalOf(complete({ note: 'Seen', decision: 'approve' }))).toBe('invalid');
    await complete({ note: 'Asked the desk' });
    expect(await theCase()).toMatchObject({ state: 'open', votes: [] });
    expect(await t.sent(pay)).toEqual([]);
  });

  test.each([
    ['maybe', {}, 'decision'],
    ['approve', { reason: ' \u200b' }, 'reason'],
    ['approve', { reason: 7 }, 'reason'],
    ['approve', { firstDecision: 'approve' }, 'firstDecision'],
    ['approve', { payment: {} }, 'payment'],
  ])('refuses the vote %s with %j', async (decision, variables, field) => {
    await t.request(pay);
    await expect(t.vote(pay, officer1, decision, variables)).rejects.toMatchObject({ problems: [{ field }] });
    expect(await theCase()).toMatchObject({ votes: [], tasks: [{ assignee: null }] });
  });

  test.each([
    [person('client', 'payments'), 'not-found'],
    [person('client', 'payments', 'compliance'), 'initiator'],
    [modeller, 'not-found'],
    [operator, 'not-reviewer'],
    [person('both', 'operators', 'compliance'), 'not-reviewer'],
    [auditor, 'read-only'],
  ])('is not decided by %j, even if it is handed to them', async (caller, code) => {
    await t.request(pay);
    const [task] = (await theCase()).tasks;
    await refusalOf(t.engine.tasks.act(officer1, task.id, { action: 'delegate', assignee: caller.subject }));
    expect(await refusalOf(t.vote(pay, caller, 'approve'))).toBe(code);
    const assigned = await t.engine.list(caller, 'openTasks', { assignee: caller.subject });
    if (code === 'not-found') expect(assigned.data).toEqual([]);
  });
});

test('a repair is acknowledged by an operator, and by no officer', async () => {
  await t.request(pay, {
    model: 'saga-repair',
    requiredPeople: 1,
    outcomes: ['acknowledged'],
    dueAt: undefined,
  });
  expect(await refusalOf(t.vote(pay, supervisor, 'acknowledged'))).toBe('not-reviewer');
  await t.vote(pay, operator, 'acknowledged');
  expect((await theCase()).outcome).toBe('acknowledged');
});

test("a referral's chain follows its table, once a second person has approved that", async () => {
  const shipped = readFileSync(join(packageRoot(), 'models', 'risk-review.chain.dmn'), 'utf8');
  const table = (text) => [{ name: 'chain.dmn', content: Buffer.from(text) }];
  const afterOneApproval = async () => {
    pay = randomUUID();
    await t.request(pay, { model: 'risk-review', requiredPeople: 1, outcomes: ['approve', 'reject'] });
    await t.vote(pay, officer1, 'approve');
    return (await theCase()).tasks.map(({ candidateGroups }) => candidateGroups);
  };
  const { deployments } = t.engine;
  const stricter = await deployments.deploy(
    modeller,
    'chain',
    table(shipped.replace('>null<', '>"compliance-supervisors"<')),
  );
  expect(await afterOneApproval()).toEqual([]);
  await deployments.approve(supervisor, stricter);
  expect(await afterOneApproval()).toEqual([['compliance-supervisors']]);
  expect(await refusalOf(deployments.delete(modeller, stricter, false))).toBe('not-allowed');
  await deployments.approve(supervisor, await deployments.deploy(modeller, 'chain', table(shipped)));
});

describe('a modeller', () => {
  test('can neither start, see, change nor delete a review', async () => {
    await t.request(pay);
    const { id, tasks } = await theCase();
    const { instances } = t.engine;
    expect(await refusalOf(instances.start(modeller, { by: 'key', definition: 'sanctions-review' }))).toBe(
      'not-allowed',
    );
    for (const work of [
      () => instances.delete(modeller, id, 'no'),
      () => t.engine.variables.set(modeller, id, listOf({ decision: 'approve' })),
      () => t.engine.auditTrail(modeller, id),
      () => t.engine.tasks.detail(modeller, tasks[0].id),
      () => t.side.cases.get(modeller, id),
    ]) {
      expect(await refusalOf(work())).toBe('not-found');
    }
    const lists =
      'runningInstances openTasks timerJobs historicInstances historicTasks historicActivities historicVariables';
    for (const list of lists.split(' ')) {
      const seenBy = async (caller) =>
        (await t.engine.list(caller, list, { processInstanceId: id })).total > 0;
      expect([list, await seenBy(modeller), await seenBy(auditor)]).toEqual([list, false, true]);
    }
    expect((await t.engine.list(modeller, 'openTasks', { candidateGroup: 'compliance' })).total).toBe(0);
    expect(await refusalOf(t.engine.variables.set(operator, id, listOf({ decision: 'approve' })))).toBe(
      'not-allowed',
    );
  });

  test('changes no review alone, and not even two can give its vote to a modeller', async () => {
    const content = Buffer.from(
      sketch.diagram('risk-review', '<userTask id="mine" flowable:assignee="modeller"/>', 'start -> mine'),
    );
    const deployment = await t.engine.deployments.deploy(modeller, 'mine', [{ name: 'mine.bpmn', content }]);
    await t.request(pay, { model: 'risk-review' });
    expect((await theCase()).tasks).toMatchObject([{ taskDefinitionKey: 'reviewReferral' }]);

    await t.engine.deployments.approve(person('modeller-2', 'modellers'), deployment);
    pay = randomUUID();
    await t.request(pay, { model: 'risk-review' });
    expect(await refusalOf(t.vote(pay, modeller, 'approve'))).toBe('not-reviewer');
  });
});
