import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PAID, PAID_LARGE } from '@countersign/harness';
import { freePortBase, startStack } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { describe, expect, test } from '@jest/globals';
import { RIG_START_MS, Rig } from '../rig/rig.js';
import { KAFKA_BROKERS, TRANSPORTS, transportSettings } from '../rig/transports.js';

// These mostly wait, for an outage to end or a lease to run out, so each has a rig of its own and they run at once.

async function withRig(settings, scenario) {
  const rig = await Rig.start(() => settings);
  try {
    await scenario(rig, rig.bank);
    expect(await rig.bank.breaks()).toEqual([]);
    for (const service of ['payments', 'tasks'])
      expect(await rig.bank.as('operator').listAlerts(service)).toEqual({ items: [] });
  } finally {
    await rig.stop();
  }
}

/** A broker that the test may stop, and start again on the same data. */
async function withBroker(scenario) {
  const options = {
    parts: ['kafka'],
    folder: await mkdtemp(join(tmpdir(), 'countersign-broker-')),
    portBase: await freePortBase(),
  };
  let stack = await startStack(options);
  try {
    await scenario({
      address: stack.urls.kafka,
      stop: () => stack.stop(),
      start: async () => (stack = await startStack(options)),
    });
  } finally {
    await stack.stop();
    await rm(options.folder, { recursive: true, force: true });
  }
}

async function expectSettledOnce(bank, order, money) {
  expect([(await bank.ended(order)).status, await bank.money(order)]).toEqual(['settled', money]);
  await eventually(async () =>
    expect(await bank.cases(order)).toMatchObject([
      { effect: { state: 'counted' }, saga: { status: 'settled' } },
    ]),
  );
}

/** `whileDown` runs in the outage; straight-through payments fill the rest of its minute. */
async function rideOut(bank, peer, whileDown) {
  const [plain, hit] = [await bank.order(), await bank.order('hit')];
  await peer.stop();
  const endsAt = Date.now() + 60_000;
  await bank.as('client').pay(hit);
  await whileDown?.();
  for (let n = 0; Date.now() < endsAt; n++) {
    const payment = await bank.as('client').pay({ ...plain, correlationId: `${plain.correlationId}-${n}` });
    expect((await bank.ended(payment)).status).toBe('settled');
    await sleep(3_000);
  }
  await peer.start();
  await bank.decide(hit, 'approve', 'officer-1', 'officer-2');
  await expectSettledOnce(bank, hit, PAID);
}

describe('S11: down for a minute, while straight-through payments go on, and nothing is lost or doubled', () => {
  test.concurrent.each(TRANSPORTS)(
    'the other side, over %s',
    (transport) => withRig(transportSettings(transport), (rig, bank) => rideOut(bank, rig.tasks)),
    RIG_START_MS,
  );

  (KAFKA_BROKERS ? test.concurrent : test.skip)(
    'the broker; readiness says so until the consumers are back',
    () =>
      withBroker((broker) =>
        withRig(transportSettings('kafka', broker.address), async (rig, bank) => {
          const consumers = (state) =>
            eventually(async () => {
              for (const service of [rig.payments, rig.tasks])
                expect(await service.health()).toMatchObject({
                  status: state,
                  checks: { kafkaConsumer: state },
                });
            });
          const referral = await bank.inReview('referral');
          await rideOut(bank, broker, () =>
            Promise.all([consumers('down'), bank.decide(referral, 'approve', 'officer-1')]),
          );
          await consumers('up');
          await expectSettledOnce(bank, referral, PAID_LARGE);
        }),
      ),
    RIG_START_MS,
  );
});

// The simulation crashes at every write. Here real processes are killed, each with a transaction in progress.
test.concurrent.each(TRANSPORTS)(
  'S12: over %s, a service that is killed between two writes ends as it would have',
  (transport) =>
    withRig(transportSettings(transport), async (rig, bank) => {
      const order = await bank.order('referral');
      const approve = () => bank.decide(order, 'approve', 'officer-1');
      const points = [
        ['saga.conversation', rig.payments, () => bank.as('client').pay(order)],
        ['tasks.cases', rig.tasks],
        ['tasks.cases', rig.tasks, approve],
        ['saga.conversation', rig.payments, approve],
        ['general_ledger.entry', rig.payments],
        ['tasks.saga_endings', rig.tasks],
      ];
      let hold;
      for (const [index, [table, service, act]] of points.entries()) {
        if (act === approve) await bank.openTask(order);
        hold ??= await rig.stores.hold(table);
        const acted = act?.().catch(() => undefined);
        await hold.untilWaiting();
        await service.stop('SIGKILL');
        await Promise.all([hold.release(), acted]);
        // Where nobody has to act, the next trap is set before the restart, so the payment cannot slip past it.
        const [nextTable, , nextAct] = points[index + 1] ?? [];
        hold = nextTable && !nextAct ? await rig.stores.hold(nextTable) : undefined;
        await service.start('live');
      }
      await expectSettledOnce(bank, order, PAID_LARGE);
    }),
  RIG_START_MS,
);

(KAFKA_BROKERS ? test.concurrent : test.skip)(
  'changing transport with messages in flight loses nothing, in either direction',
  () =>
    withRig(transportSettings('kafka'), async (rig, bank) => {
      const inFlight = (schema) => rig.stores.query(`SELECT FROM ${schema}.seam_in_flight`);
      const [decided, asked] = [await bank.inReview('referral'), await bank.order('referral')];
      await eventually(async () => expect(await inFlight('saga')).toEqual([]));

      // One message is left in each topic, and then the broker is never heard of again.
      await rig.payments.stop();
      await bank.decide(decided, 'approve', 'officer-1');
      await eventually(async () => expect(await inFlight('tasks')).toHaveLength(1));
      await rig.tasks.stop();
      const hold = await rig.stores.hold('saga.seam_inbox');
      await rig.payments.start();
      await bank.as('client').pay(asked);
      await eventually(async () => expect(await inFlight('saga')).toHaveLength(1));
      await rig.payments.stop('SIGKILL');
      await hold.release();
      await rig.restart(transportSettings('grpc'));
      await expectSettledOnce(bank, decided, PAID_LARGE);

      await bank.openTask(asked);
      await rig.payments.stop();
      await bank.decide(asked, 'approve', 'officer-1');
      await rig.restart(transportSettings('kafka'));
      await expectSettledOnce(bank, asked, PAID_LARGE);
    }),
  RIG_START_MS,
);
