export { Alerts, type Alert, type AlertKind } from './alerts.js';
export { seamGauges } from './gauges.js';
export { Inbox } from './inbox.js';
export { KafkaCluster, kafkaSettings, type KafkaSettings } from './kafka/kafka-cluster.js';
export { Keyring } from './keyring.js';
export {
  Unhandleable,
  digestOfFacts,
  type SeamBody,
  type SeamHandler,
  type SeamMessage,
  type Side,
} from './message.js';
export { SeamTables1798761600000 } from './migration.js';
export { Outbox } from './outbox.js';
export { ParkedMessages, type ParkedMessage } from './parked-messages.js';
export { Relay } from './relay.js';
export { Seam, seamSettings, type SeamSettings } from './seam.js';
export { SeamModule } from './seam.module.js';
export type { SeamRecord, Transport } from './transport.js';
