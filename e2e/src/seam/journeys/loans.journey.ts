import { eventually } from '@countersign/testing';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { anew } from '../testing/messages.js';
import { FUNDING, RECEIVE, SEND_PAYMENT, modelFile, personsTask } from '../testing/models.js';

export default function loans(shared) {
  const { tasksOf, balanceOf, deploy, startProcess } = shared;
  let rig, bank, wire;
  beforeAll(() => void ({ rig, bank, wire } = shared));

  test('S6: a replayed result fires nothing, though a loop has brought the token back', async () => {
    const loop = '<sequenceFlow id="again" sourceRef="look" targetRef="send"/>';
    await deploy(
      modelFile('looping', { send: SEND_PAYMENT, receive: RECEIVE, look: personsTask('look') }, loop),
    );
    const to = await bank.account();
    const process = await startProcess('looping', { from: FUNDING, to });
    const { id } = await bank.openTask(process);
    const [result] = await wire.sent('saga', `${process.id}%`);

    const hold = await rig.stores.hold('saga.seam_inbox');
    await bank.as('officer-1').completeTask(id);
    await wire.deliver('engine', [wire.seal('saga', result), wire.seal('saga', anew(result))]);
    expect([await tasksOf(process), await balanceOf(to)]).toEqual([[], '1.00']);
    await hold.release();
    await bank.openTask(process);
    expect([await tasksOf(process), await balanceOf(to)]).toEqual([['look'], '2.00']);
  });

  test('S7: a result that comes before its receive task is kept, and consumed once', async () => {
    await deploy(
      modelFile('early', {
        send: SEND_PAYMENT,
        before: personsTask('before'),
        receive: RECEIVE,
        after: personsTask('after'),
      }),
    );
    const process = await startProcess('early', { from: FUNDING, to: await bank.account() });
    const result = await eventually(async () => (await wire.sent('saga', `${process.id}%`))[0].valueOf());
    await wire.deliver('engine', [wire.seal('saga', result), wire.seal('saga', anew(result))]);
    expect(await tasksOf(process)).toEqual(['before']);
    await bank.as('officer-1').completeTask((await bank.openTask(process)).id);
    await wire.deliver('engine', [wire.seal('saga', anew(result))]);
    expect(await tasksOf(process)).toEqual(['after']);
  });

  describe('a loan', () => {
    const apply = async (amount, account) =>
      startProcess('loan', { applicantName: 'Loan Applicant', account, amount, annualIncome: '200000' });

    test('above the threshold is approved by a person, and paid out once', async () => {
      const account = await bank.account();
      const loan = await apply('6000.50', account);
      await bank.decide(loan, 'approve', 'officer-1');
      await eventually(async () => expect(await balanceOf(account)).toBe('6000.50'));
      const [asked] = await wire.sent('engine', `${loan.id}%`);
      await wire.deliverAtOnce(
        'saga',
        [asked, anew(asked), anew(asked)].map((envelope) => wire.seal('engine', envelope)),
      );
      await wire.quiet();
      expect([await balanceOf(account), await tasksOf(loan)]).toEqual(['6000.50', []]);
    });

    test('that cannot be paid gets a repair task', async () => {
      expect(await bank.openTask(await apply('100', 'no such account'))).toMatchObject({
        taskDefinitionKey: 'repairDisbursal',
      });
    });

    test.each([
      ['a model with no grant', 'ungranted', async () => FUNDING],
      ['an account outside its grant', 'looping', () => bank.account('100')],
    ])('%s starts no saga, and hears so', async (_what, key, from) => {
      if (key === 'ungranted')
        await deploy(modelFile(key, { send: SEND_PAYMENT, receive: RECEIVE, look: personsTask('look') }));
      const to = await bank.account();
      const process = await startProcess(key, { from: await from(), to });
      await bank.openTask(process);
      expect(await wire.sent('saga', `${process.id}%`)).toMatchObject([
        { body: { value: { status: 'rejected', reason: 'AG01' } } },
      ]);
      expect(await balanceOf(to)).toBe('0.00');
    });

    test('a model with a grant pays only from instances that began after a second person approved it', async () => {
      const steps = {
        first: personsTask('first'),
        send: SEND_PAYMENT,
        receive: RECEIVE,
        look: personsTask('look'),
      };
      const { id } = await bank.as('modeller').deploy([modelFile('unseen', steps)]);
      const to = await bank.account();
      const start = () => startProcess('unseen', { from: FUNDING, to });
      const resultOf = async (process) => {
        await bank.as('officer-1').completeTask((await bank.openTask(process)).id, {});
        await bank.openTask(process);
        return (await wire.sent('saga', `${process.id}%`))[0].body.value;
      };
      const [alone, begunAlone] = [await start(), await start()];
      expect(await resultOf(alone)).toMatchObject({ status: 'rejected', reason: 'AG01' });
      await bank.as('modeller-2').approveDeployment(id);
      expect(await resultOf(begunAlone)).toMatchObject({ status: 'rejected', reason: 'AG01' });
      expect(await balanceOf(to)).toBe('0.00');
      expect(await resultOf(await start())).toMatchObject({ status: 'settled' });
    });
  });
}
