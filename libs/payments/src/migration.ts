import { sagaHostSchema } from '@countersign/saga-host';
import { PaymentFiles1798761600007 } from './files/migration.js';

/** The saga host's tables, with what payments add to them. */
export const paymentSideSchema = {
  ...sagaHostSchema,
  migrations: [...sagaHostSchema.migrations, PaymentFiles1798761600007],
};
