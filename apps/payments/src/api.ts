import type { AuditTrail } from '@countersign/audit';
import type { Queryable } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';
import type { Operations, PaymentSide } from '@countersign/payments';
import type { EventFeed, Pause } from '@countersign/saga-host';
import type { Seam } from '@countersign/seam';

/** The use cases that REST and gRPC are skins over. */
export interface Api extends PaymentSide {
  audit: AuditTrail;
  db: Queryable;
  domains: Domains;
  operations: Operations;
  pause: Pause;
  seam: Seam;
  feed: EventFeed;
}

export const API = Symbol('api');
