import { seam } from '@countersign/contracts';
import { HELD, PAID, UNTOUCHED, newId } from '@countersign/harness';
import { eventually } from '@countersign/testing';
import { beforeAll, expect, test } from '@jest/globals';
import { OFFICERS, anew, request, withdrawal } from '../testing/messages.js';
import { modelFile, personsTask } from '../testing/models.js';

export default function refusedMessages(shared) {
  const { outcome, caseOf, alertsOn, tasksOf, deploy, decisionOn } = shared;
  let bank, wire, operator;
  beforeAll(() => void ({ bank, wire, operator } = shared));

  test('S8: a second, different decision changes nothing, and the conflict is recorded', async () => {
    const order = await bank.inReview('hit');
    await bank.decide(order, 'reject', ...OFFICERS);
    await bank.ended(order);
    const [first] = await wire.sent('engine', order.correlationId);
    await wire.deliver('saga', [wire.seal('engine', anew(first))]);
    expect(await alertsOn(order)).toEqual([]);
    await wire.deliver('saga', [wire.seal('engine', await decisionOn(order))]);
    expect(await alertsOn(order)).toMatchObject([
      { kind: 'conflicting-decision', detail: expect.stringContaining('"reject", stands') },
    ]);
    expect(await outcome(order)).toEqual(['rejected', UNTOUCHED]);
  });

  test('S9: a decision that the engine did not sign is parked, and changes nothing', async () => {
    const order = await bank.inReview('hit');
    const decision = await decisionOn(order);
    const genuine = seam.SignedEnvelope.decode(
      wire.seal('engine', await decisionOn(order, { outcome: 'reject' })),
    );
    const { envelope } = seam.SignedEnvelope.decode(wire.seal('stranger', decision));
    await wire.deliver('saga', [
      seam.SignedEnvelope.encode({ envelope, keyId: '', signature: new Uint8Array() }).finish(),
      seam.SignedEnvelope.encode({ ...genuine, envelope }).finish(),
      wire.seal('stranger', decision),
      wire.seal('saga', decision),
    ]);
    const parked = (await operator.listParked('payments')).items.filter(
      ({ correlationId }) => correlationId === order.correlationId,
    );
    expect(parked.map(({ cause }) => /not signed|does not match|not among/.exec(cause)[0]).reverse()).toEqual(
      ['not signed', 'does not match', 'not among', 'not among'],
    );
    expect((await operator.listAlerts('payments')).items[0]).toMatchObject({ kind: 'message-parked' });
    await expect(operator.replayParked('payments', parked[0].id)).rejects.toMatchObject({ status: 409 });
    expect([(await bank.payment(order)).status, await bank.money(order)]).toEqual(['in_review', HELD]);

    expect(await operator.discardParked('payments', parked[0].id, 'Forged')).toMatchObject({
      state: 'discarded',
      audit: [{ action: 'replay-failed' }, { action: 'discarded', actor: 'operator', note: 'Forged' }],
    });
    await bank.decide(order, 'approve', ...OFFICERS);
    expect(await outcome(order)).toEqual(['settled', PAID]);
  });

  test.each([
    ['another digest', { factsDigest: 'another' }],
    ['too few people', { votes: [{ subject: 'officer-1', decision: 'approve', groups: [], ticked: [] }] }],
  ])(
    'S9: a well-signed decision with %s counts as none, and an operator is alerted',
    async (_flaw, change) => {
      const order = await bank.inReview('hit');
      await wire.deliver('saga', [wire.seal('engine', await decisionOn(order, change))]);
      expect(await alertsOn(order)).toMatchObject([{ kind: 'decision-refused' }]);
      await caseOf(order, [
        { step: 'sanctions-hit:1', state: 'withdrawn' },
        { step: 'sanctions-hit:1:2', state: 'open' },
      ]);
      expect([(await bank.payment(order)).status, await bank.money(order)]).toEqual(['in_review', HELD]);
    },
  );

  test('S10: what cannot be read is parked with its cause, and the next message is handled', async () => {
    const order = { correlationId: newId() };
    await wire.deliver('engine', [
      Buffer.from([0xff, 0xff, 0xff]),
      wire.seal('saga', { correlationId: newId() }),
      wire.seal('saga', { ...request(newId()), schemaVersion: 2 }),
      wire.seal('saga', request('a\0b')),
      wire.seal('saga', request(order.correlationId)),
    ]);
    expect((await operator.listParked('tasks')).items.map(({ cause }) => cause).reverse()).toEqual(
      [/cannot be decoded/, /kind is unknown/, /schema version is 2/, /correlationId/].map((cause) =>
        expect.stringMatching(cause),
      ),
    );
    expect(await tasksOf(order)).toEqual(['reviewReferral']);
    await wire.deliver('engine', [wire.seal('saga', withdrawal(order.correlationId))]);
  });

  test('S15: a request for a model that is not deployed is parked, and replays once it is', async () => {
    const order = { correlationId: newId() };
    await bank.as('saga-worker').declareSaga({
      name: 'late',
      plan: [{ approval: 'check', model: 'late-model', people: 1, deadlineMs: 600_000 }],
      inputSchema: {},
      startableBy: ['client'],
    });
    await bank.as('client').startSaga('late', order.correlationId, {});
    const { id, cause } = await eventually(async () =>
      (await operator.listParked('tasks')).items
        .find(({ correlationId }) => correlationId === order.correlationId)
        .valueOf(),
    );
    expect(cause).toMatch(/"late-model" is not deployed/);

    await deploy(modelFile('late-model', { check: personsTask('check') }));
    expect(await operator.replayParked('tasks', id)).toMatchObject({
      state: 'replayed',
      audit: [{ action: 'replayed', actor: 'operator' }],
    });
    await expect(operator.replayParked('tasks', id)).rejects.toMatchObject({ status: 409 });
    await bank.decide(order, 'approve', 'officer-1');
    await eventually(async () =>
      expect(await bank.as('client').getSaga('late', order.correlationId)).toMatchObject({
        status: 'completed',
      }),
    );
  });
}
