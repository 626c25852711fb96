import { clientSettings, issuerSettings } from '@countersign/auth';
import { serviceSettings } from '@countersign/runtime';
import { seamSettings } from '@countersign/seam';
import { z } from 'zod';

const webAddress = z.url({ protocol: /^https?$/ });

export const settingsSchema = z.object({
  ...serviceSettings,
  ...issuerSettings,
  ...clientSettings,
  ...seamSettings,
  CONSOLE_CLIENT_ID: z.string(),
  PAYMENTS_URL: webAddress,
  TEMPORAL_WEB_URL: webAddress.optional(),
  /** Only for the console's links into Temporal Web. */
  TEMPORAL_NAMESPACE: z.string().default('default'),
  /** How many async jobs this node runs at once. Timers have places of their own. */
  JOBS_AT_ONCE: z.coerce.number().int().min(1).max(1_000).default(8),
});

export type Settings = z.output<typeof settingsSchema>;
