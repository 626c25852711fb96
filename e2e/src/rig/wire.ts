import { createPrivateKey, generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { seam } from '@countersign/contracts';
import type { ServiceProcess } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { KafkaCluster, Keyring, type Side } from '@countersign/seam';
import { eventually } from '@countersign/testing';
import type { Rig } from './rig.js';

const SERVICE = { saga: 'payments', engine: 'tasks' } as const;
const other = (side: Side): Side => (side === 'saga' ? 'engine' : 'saga');

/** A test's hand on the seam: it writes messages with either side's key, and sends them by the rig's transport. */
export class Wire {
  private readonly kafka: KafkaCluster | undefined;

  constructor(private readonly rig: Rig) {
    const { COUNTERSIGN_KAFKA_BROKERS: brokers, COUNTERSIGN_KAFKA_PREFIX: prefix = 'countersign' } =
      rig.payments.env;
    if (brokers)
      this.kafka = new KafkaCluster({ KAFKA_BROKERS: [brokers], KAFKA_PREFIX: prefix, KAFKA_PARTITIONS: 6 });
  }

  /** Keeps a copy of every message from now on. One that is sent again, byte for byte, is the same message. */
  async record(): Promise<void> {
    await this.rig.stores.query(`
      CREATE TABLE public.sent (id serial, sender text, correlation_id text, envelope bytea);
      CREATE UNIQUE INDEX ON public.sent (md5(envelope));
      CREATE FUNCTION public.keep() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN INSERT INTO public.sent VALUES (DEFAULT, TG_ARGV[0], NEW.correlation_id, NEW.envelope) ON CONFLICT DO NOTHING; RETURN NULL; END $$;
      CREATE TRIGGER keep AFTER INSERT ON saga.seam_outbox FOR EACH ROW EXECUTE FUNCTION public.keep('saga');
      CREATE TRIGGER keep AFTER INSERT ON tasks.seam_outbox FOR EACH ROW EXECUTE FUNCTION public.keep('engine')`);
  }

  /** What a side has sent since `record`, in order. */
  async sent(sender: Side, correlationId = '%'): Promise<seam.Envelope[]> {
    const rows = await this.rig.stores.query<{ envelope: Buffer }>(
      'SELECT envelope FROM public.sent WHERE sender = $1 AND correlation_id LIKE $2 ORDER BY id',
      [sender, correlationId],
    );
    return rows.map(({ envelope }) => seam.Envelope.decode(envelope));
  }

  /** A new message, unless `envelope` has a message id. */
  seal(sender: Side | 'stranger', envelope: Partial<seam.Envelope>): Uint8Array {
    const stranger = generateKeyPairSync('ed25519');
    const key =
      sender === 'stranger'
        ? generateKeyPairSync('ed25519').privateKey
        : createPrivateKey(readFileSync(this.rig.stack.secrets.seamSigningKeyFile(SERVICE[sender])));
    const whole = seam.Envelope.create({
      schemaVersion: 1,
      ...envelope,
      messageId: envelope.messageId ?? randomUUID(),
    });
    return new Keyring(key, [stranger.publicKey]).seal(seam.Envelope.encode(whole).finish());
  }

  /** Resolves once the recipient has acknowledged them all. */
  async deliver(recipient: Side, records: Uint8Array[], node?: ServiceProcess): Promise<void> {
    if (this.kafka) {
      await this.kafka.send(
        `seam.to-${recipient}`,
        records.map((value) => ({ key: 'test', value })),
      );
      return this.consumed(recipient);
    }
    const address = (node ?? this.rig[SERVICE[recipient]]).grpcAddress;
    const tokens = { token: () => this.rig.stack.token(`${SERVICE[other(recipient)]}-service`) };
    const peer = connect(seam.SeamServiceDefinition, { address, tokens, deadlineMs: 60_000 });
    try {
      await peer.deliver({ envelopes: records });
    } finally {
      peer.close();
    }
  }

  /** Each in a call or under a key of its own, so that they are handled side by side. */
  async deliverAtOnce(recipient: Side, records: Uint8Array[]): Promise<void> {
    if (!this.kafka) {
      await Promise.all(records.map((record) => this.deliver(recipient, [record])));
      return;
    }
    await this.kafka.send(
      `seam.to-${recipient}`,
      records.map((value) => ({ key: randomUUID(), value })),
    );
    await this.consumed(recipient);
  }

  /** Until no message is on its way in either direction, and every event is in the log. */
  async quiet(): Promise<void> {
    const queues = ['saga.seam_outbox', 'tasks.seam_outbox', 'saga.event_outbox'];
    await eventually(async () => {
      await Promise.all([this.consumed('saga'), this.consumed('engine')]);
      const rows = await this.rig.stores.query(
        queues.map((table) => `SELECT FROM ${table}`).join(' UNION ALL '),
      );
      if (rows.length > 0) throw new Error(`${rows.length} messages have not left yet.`);
    });
    await Promise.all([this.consumed('saga'), this.consumed('engine')]);
  }

  async close(): Promise<void> {
    await this.kafka?.close();
  }

  private async consumed(recipient: Side): Promise<void> {
    const handled = await this.kafka?.mark(`seam.to-${recipient}`);
    await eventually(async () => {
      if (handled && !(await handled())) throw new Error(`The ${recipient} has not caught up.`);
    }, 90_000);
  }
}
