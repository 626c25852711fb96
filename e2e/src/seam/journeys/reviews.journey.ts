import { seam } from '@countersign/contracts';
import { HELD, PAID, PAID_LARGE, UNTOUCHED, newId } from '@countersign/harness';
import { eventually } from '@countersign/testing';
import { beforeAll, expect, test } from '@jest/globals';
import { OFFICERS, request, withdrawal } from '../testing/messages.js';

export default function reviews(shared) {
  const { outcome, cancel, caseOf, tasksOf } = shared;
  let rig, bank, wire;
  beforeAll(() => void ({ rig, bank, wire } = shared));

  test('S1: a request that comes twenty times at once makes one process and one task', async () => {
    const order = { correlationId: newId() };
    const copy = wire.seal('saga', request(order.correlationId));
    await wire.deliverAtOnce(
      'engine',
      Array.from({ length: 20 }, (_, n) => (n % 2 ? copy : wire.seal('saga', request(order.correlationId)))),
    );
    expect([(await bank.cases(order)).length, await tasksOf(order)]).toEqual([1, ['reviewReferral']]);
    await wire.deliver('engine', [wire.seal('saga', withdrawal(order.correlationId))]);
  });

  test('S2: an approval after the saga has unwound moves nothing, and its case says why', async () => {
    const order = await bank.inReview('referral');
    const hold = await rig.stores.hold('tasks.seam_inbox');
    await cancel(order);
    await bank.ended(order);
    await bank.decide(order, 'approve', 'officer-1');
    await hold.release();
    await caseOf(order, [
      {
        saga: { status: 'cancelled' },
        effect: { state: 'too-late', explanation: expect.stringMatching(/cancel/) },
      },
    ]);
    await wire.quiet();
    expect(await outcome(order)).toEqual(['cancelled', UNTOUCHED]);
  });

  test('S3: an approval races a cancel or the deadline; one wins, and both sides agree which', async () => {
    const race = async (order, rival) => {
      const { id } = await bank.openTask(order);
      const approve = () =>
        bank
          .as('officer-1')
          .completeTask(id, { decision: 'approve', reason: 'Checked' })
          .catch((error) => expect(error.code).toBe('task-closed'));
      await rival(approve);
      const [status, money] = await outcome(order);
      expect(money).toEqual(status === 'settled' ? PAID_LARGE : UNTOUCHED);
      await caseOf(order, [{ saga: { status } }]);
      const [{ effect }] = await bank.cases(order);
      const [{ state }] = await rig.stores.query(
        'SELECT state FROM saga.conversation WHERE correlation_id = $1',
        [order.correlationId],
      );
      expect(effect?.state === 'counted').toBe(state === 'decided');
      if (status === 'settled') expect(state).toBe('decided');
    };
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

    for (const lagMs of [0, 3, 6, 10, 20, 60]) {
      const order = await bank.inReview('referral');
      await race(order, (approve) => Promise.all([approve(), pause(lagMs).then(() => cancel(order))]));
    }
    await Promise.all(
      [-300, -60, -20, 0, 40].map(async (lagMs) => {
        const order = await bank.inReview('referral', { deadlineMs: 5_000 });
        const [{ dueAt }] = await bank.cases(order);
        await race(order, (approve) => pause(Date.parse(dueAt) + lagMs - Date.now()).then(approve));
      }),
    );
  });

  test('S4: a withdrawal that overtakes its request leaves no task, ever', async () => {
    const correlationId = newId();
    await wire.deliver('engine', [wire.seal('saga', withdrawal(correlationId))]);
    await wire.deliver('engine', [wire.seal('saga', request(correlationId))]);
    const history = await fetch(
      `${rig.tasks.url}/process-api/history/historic-task-instances?processBusinessKey=${correlationId}`,
      {
        headers: { authorization: `Bearer ${await rig.stack.token('auditor')}` },
      },
    );
    expect(await history.json()).toMatchObject({ total: 0 });
  });

  test('S5: a withdrawal closes a claimed task with its reason, and a later submit is told so', async () => {
    const order = await bank.inReview('referral');
    const { id } = await bank.openTask(order);
    await bank.as('officer-1').claimTask(id);
    await cancel(order);
    await caseOf(order, [{ state: 'withdrawn', tasks: [] }]);
    await expect(
      bank.as('officer-1').completeTask(id, { decision: 'approve', reason: 'Checked' }),
    ).rejects.toMatchObject({
      code: 'task-closed',
      message: expect.stringMatching(/withdrawn.*cancelled/),
    });
  });

  test('S14: a deleted process unwinds a referral, and a hit is asked again', async () => {
    const [referral, hit] = [await bank.inReview('referral'), await bank.inReview('hit')];
    for (const order of [referral, hit]) {
      const [{ processInstanceId }] = await bank.cases(order);
      const headers = { authorization: `Bearer ${await rig.stack.token('operator')}` };
      await fetch(`${rig.tasks.url}/process-api/runtime/process-instances/${processInstanceId}`, {
        method: 'DELETE',
        headers,
      });
    }
    expect(await outcome(referral)).toEqual(['rejected', UNTOUCHED]);
    await caseOf(hit, [{ outcome: 'none' }, { step: 'sanctions-hit:1:2', state: 'open' }]);
    expect(await bank.money(hit)).toEqual(HELD);
    await bank.decide(hit, 'approve', ...OFFICERS);
    expect(await outcome(hit)).toEqual(['settled', PAID]);
  });

  test('F7: an outbox row that commits after a later one was relayed is delivered too', async () => {
    const [slow, quick] = [newId(), newId()];
    const insert = (correlationId) => {
      const { envelope } = seam.SignedEnvelope.decode(wire.seal('saga', withdrawal(correlationId)));
      return `INSERT INTO saga.seam_outbox (correlation_id, envelope) VALUES ('${correlationId}', '\\x${Buffer.from(envelope).toString('hex')}')`;
    };
    const arrived = (id) =>
      eventually(async () =>
        expect(
          await rig.stores.query('SELECT FROM tasks.cases WHERE correlation_id = $1', [id]),
        ).toHaveLength(1),
      );
    const first = await rig.stores.begin(insert(slow));
    await rig.stores.query(insert(quick));
    await bank.inReview('hit');
    await arrived(quick);
    await first.commit();
    await bank.inReview('hit');
    await arrived(slow);
  });
}
