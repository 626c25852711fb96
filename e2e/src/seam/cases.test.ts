import { seam } from '@countersign/contracts';
import { HELD, PAID, PAID_LARGE, UNTOUCHED, newId } from '@countersign/harness';
import { digestOfFacts } from '@countersign/seam';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import kafkajs from 'kafkajs';
import { RIG_START_MS, Rig } from '../rig/rig.js';
import { KAFKA_BROKERS, TRANSPORTS, transportSettings } from '../rig/transports.js';
import { Wire } from '../rig/wire.js';
import { RECEIVE, SEND_PAYMENT, modelFile, personsTask } from './testing/models.js';

const OFFICERS = ['officer-1', 'officer-2'];
const FUNDING = 'LOAN-FUNDING-EUR';
const GRANTS = Object.fromEntries(
  ['loan', 'looping', 'early', 'unseen'].map((model) => [model, { sagas: ['payment'], accounts: [FUNDING] }]),
);

const anew = (envelope) => ({ ...envelope, messageId: undefined });
const withdrawal = (correlationId) => ({
  correlationId,
  step: 'check',
  body: { $case: 'processWithdrawn', value: { reason: 'Not wanted.' } },
});
const request = (correlationId, model = 'risk-review') => ({
  correlationId,
  step: 'check',
  body: {
    $case: 'processRequested',
    value: {
      model,
      factsJson: '{}',
      initiator: 'client',
      requiredPeople: 1,
      outcomes: ['approve', 'reject'],
    },
  },
});

describe.each(TRANSPORTS)('the seam over %s', (transport) => {
  let rig, bank, wire, operator;

  beforeAll(async () => {
    rig = await Rig.start(() => ({ ...transportSettings(transport), MODEL_GRANTS: JSON.stringify(GRANTS) }));
    ({ bank } = rig);
    operator = bank.as('operator');
    wire = new Wire(rig);
    await wire.record();
    await bank.account('20000', { id: FUNDING });
  }, RIG_START_MS);
  afterEach(async () => expect(await bank.breaks()).toEqual([]));
  afterAll(async () => {
    await wire?.close();
    await rig?.stop();
  });

  const outcome = async (order) => [(await bank.ended(order)).status, await bank.money(order)];
  const cancel = (order) => bank.as('client').cancelPayment(order.correlationId);
  const caseOf = (order, expected) =>
    eventually(async () => expect(await bank.cases(order)).toMatchObject(expected));
  const alertsOn = async ({ correlationId }) =>
    (await operator.listAlerts('payments')).items.filter((alert) => alert.correlationId === correlationId);
  const tasksOf = async (order) =>
    (await bank.openTasks(order)).map(({ taskDefinitionKey }) => taskDefinitionKey);
  const balanceOf = async (id) => (await operator.getAccount(id)).booked.value;

  async function deploy(file) {
    const { id } = await bank.as('modeller').deploy([file]);
    await bank.as('modeller-2').approveDeployment(id);
  }

  async function startProcess(key, variables) {
    const process = { correlationId: newId() };
    process.id = (await bank.as('lender').startProcess(key, process.correlationId, variables)).id;
    return process;
  }

  /** The decision that the engine would send for the order's first review, with `change` made to it. */
  async function decisionOn({ correlationId }, change = {}) {
    const [{ step, body }] = await wire.sent('saga', correlationId);
    const votes = OFFICERS.map((subject) => ({
      subject,
      decision: change.outcome ?? 'approve',
      groups: ['compliance'],
      ticked: [],
    }));
    const value = { outcome: 'approve', votes, factsDigest: digestOfFacts(body.value.factsJson), ...change };
    return { correlationId, step, body: { $case: 'processDecided', value } };
  }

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

  async function sendEverythingAgain() {
    for (const [sender, recipient] of [
      ['saga', 'engine'],
      ['engine', 'saga'],
    ]) {
      await wire.deliver(
        recipient,
        (await wire.sent(sender)).map((envelope) => wire.seal(sender, envelope)),
      );
    }
  }

  test('S13: every message so far, sent again from the start, changes nothing at all', async () => {
    await wire.quiet();
    // The sweeper marks a saga's news as passed on a few seconds after it came.
    const unswept = 'SELECT FROM saga.run WHERE ended_at IS NULL AND news_at IS NOT NULL';
    await eventually(async () => expect(await rig.stores.query(unswept)).toEqual([]));
    const before = await rig.stores.fingerprint();
    if (transport === 'kafka') {
      await Promise.all([rig.payments.stop(), rig.tasks.stop()]);
      const admin = new kafkajs.Kafka({
        brokers: [KAFKA_BROKERS],
        logLevel: kafkajs.logLevel.NOTHING,
      }).admin();
      await admin.deleteGroups(
        ['saga', 'engine'].map((side) => `${rig.payments.env.COUNTERSIGN_KAFKA_PREFIX}.seam.to-${side}`),
      );
      await admin.disconnect();
      await rig.restart();
    } else {
      await sendEverythingAgain();
    }
    await wire.quiet();
    expect(await rig.stores.fingerprint()).toEqual(before);
  });

  test('S13: and nothing once the inboxes have forgotten them', async () => {
    const apartFromInboxes = async () =>
      Object.entries(await rig.stores.fingerprint()).filter(([table]) => !table.endsWith('.seam_inbox'));
    const before = Object.fromEntries(await apartFromInboxes());
    await rig.stores.query('DELETE FROM saga.seam_inbox; DELETE FROM tasks.seam_inbox');
    await sendEverythingAgain();
    await wire.quiet();
    expect(Object.fromEntries(await apartFromInboxes())).toEqual(before);
  });

  test('F8: a second consumer takes a message that a slow one still has, and there is one effect', async () => {
    const second = await (await rig.addNode('tasks')).start();
    const order = { correlationId: newId() };
    const record = wire.seal('saga', request(order.correlationId));
    const hold = await rig.stores.hold('tasks.cases');
    // By Kafka it is sent once: the broker evicts the consumer that has stalled, and hands its partition on.
    const nodes = transport === 'kafka' ? [undefined] : [rig.tasks, second];
    const delivered = Promise.all(nodes.map((node) => wire.deliver('engine', [record], node)));
    await hold.untilWaiting(2);
    await hold.release();
    await delivered;
    expect([(await bank.cases(order)).length, await tasksOf(order)]).toEqual([1, ['reviewReferral']]);
    // No saga asked for it, so reconciliation would rightly name it.
    await wire.deliver('engine', [wire.seal('saga', withdrawal(order.correlationId))]);
  });
});
