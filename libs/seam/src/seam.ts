import { Roles, type TokenSource } from '@countersign/auth';
import { seam } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { connect, tlsSettings, type RpcServer } from '@countersign/rpc';
import { z } from 'zod';
import { Alerts } from './operations/alerts.js';
import { forgetReceived } from './receiving/forget-received.js';
import { watchInFlight } from './sending/in-flight.js';
import { Inbox } from './receiving/inbox.js';
import { KafkaCluster, kafkaSettings } from './kafka/kafka-cluster.js';
import { Keyring } from './messages/keyring.js';
import type { SeamHandler, Side } from './messages/message.js';
import { ParkedMessages } from './receiving/parked-messages.js';
import { Relay } from './sending/relay.js';
import type { Transport } from './sending/transport.js';

export const seamSettings = {
  /** How this side sends. It always receives by gRPC, and by Kafka too whenever it is told of brokers. */
  SEAM_TRANSPORT: z.enum(['grpc', 'kafka']).default('grpc'),
  SEAM_PEER: z.string().optional(),
  SEAM_SIGNING_KEY_FILE: z.string(),
  SEAM_PEER_KEYS_FILE: z.string(),
  ...kafkaSettings,
  ...tlsSettings,
};

export type SeamSettings = z.output<z.ZodObject<typeof seamSettings>>;

interface SeamOptions {
  db: Database;
  side: Side;
  handler: SeamHandler;
  settings: SeamSettings;
  tokens: TokenSource;
}

const DELIVERY_DEADLINE_MS = 20_000;

/** One side's end of the seam, at work. To send, write to an `Outbox` on the same database. */
export class Seam {
  readonly alerts: Alerts;
  readonly parked: ParkedMessages;
  readonly kafka: KafkaCluster | undefined;
  /** For the service's readiness. The other side being down does not make this one unready. */
  readonly readiness: Record<string, () => unknown> = {};
  private readonly inbox: Inbox;
  private readonly keys: Keyring;
  private readonly stops: (() => unknown)[] = [];

  constructor(private readonly options: SeamOptions) {
    const { db, side, handler, settings } = options;
    this.keys = Keyring.fromFiles(settings.SEAM_SIGNING_KEY_FILE, settings.SEAM_PEER_KEYS_FILE);
    this.inbox = new Inbox(db, this.keys, side, handler);
    this.alerts = new Alerts(db);
    this.parked = new ParkedMessages(db, this.inbox);
    const kafka = settings.KAFKA_BROKERS && new KafkaCluster(settings);
    this.kafka = kafka;
    if (kafka) this.readiness.kafkaConsumer = () => kafka.checkConsumers();
  }

  /** Serves the gRPC transport on `server`, which must not be listening yet, and starts relaying and consuming. */
  start(server: RpcServer): void {
    const { db, side } = this.options;
    const deliver = ({ envelopes }: seam.DeliverRequest) => this.inbox.receive(envelopes).then(() => ({}));
    server.serve(seam.SeamServiceDefinition, { deliver }, [Roles.seam]);
    this.kafka?.consume(topicFor(side), (records) => this.inbox.receive(records));

    const transport = this.options.settings.SEAM_TRANSPORT === 'kafka' ? this.byKafka() : this.byGrpc();
    const relay = new Relay(db, this.keys, transport);
    relay.start();
    const inFlight = watchInFlight(db, transport).start();
    const forgetting = forgetReceived(db).start();
    this.stops.unshift(() => Promise.all([relay.stop(), inFlight.stop(), forgetting.stop()]));
  }

  async close(): Promise<void> {
    for (const stop of this.stops.splice(0)) await stop();
    await this.kafka?.close();
  }

  private byKafka(): Transport {
    const { kafka } = this;
    if (!kafka) throw new Error('COUNTERSIGN_KAFKA_BROKERS is required when the seam sends by Kafka.');
    const topic = topicFor(this.options.side === 'saga' ? 'engine' : 'saga');
    return { send: (records) => kafka.send(topic, records), mark: () => kafka.mark(topic) };
  }

  private byGrpc(): Transport {
    const { settings, tokens } = this.options;
    const address = settings.SEAM_PEER;
    if (!address) throw new Error('COUNTERSIGN_SEAM_PEER is required when the seam sends by gRPC.');
    const peer = connect(seam.SeamServiceDefinition, {
      address,
      tokens,
      tls: settings,
      deadlineMs: DELIVERY_DEADLINE_MS,
    });
    this.stops.push(() => peer.close());
    return {
      async send(records) {
        await peer.deliver({ envelopes: records.map(({ value }) => value) });
      },
    };
  }
}

function topicFor(recipient: Side): string {
  return `seam.to-${recipient}`;
}
