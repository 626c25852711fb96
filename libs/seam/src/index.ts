export { Alerts } from './operations/alerts.js';
export { encodeEnvelope } from './messages/envelope.js';
export { seamGauges } from './operations/gauges.js';
export { Inbox } from './receiving/inbox.js';
export { KafkaCluster } from './kafka/kafka-cluster.js';
export { Keyring } from './messages/keyring.js';
export {
  Unhandleable,
  digestOfFacts,
  inItsTrace,
  type SeamBody,
  type SeamHandler,
  type SeamMessage,
  type Side,
} from './messages/message.js';
export { SeamTables1798761600000 } from './migration.js';
export { Outbox } from './sending/outbox.js';
export { Relay } from './sending/relay.js';
export { Seam, seamSettings } from './seam.js';
export { SeamModule } from './operations/seam.module.js';
export type { SeamRecord } from './sending/transport.js';
