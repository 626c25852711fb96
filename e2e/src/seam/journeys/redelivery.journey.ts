import { newId } from '@countersign/harness';
import { eventually } from '@countersign/testing';
import { beforeAll, expect, test } from '@jest/globals';
import kafkajs from 'kafkajs';
import { KAFKA_BROKERS } from '../../rig/transports.js';
import { request, withdrawal } from '../testing/messages.js';

export default function redelivery(shared) {
  const { transport, tasksOf } = shared;
  let rig, bank, wire;
  beforeAll(() => void ({ rig, bank, wire } = shared));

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
}
