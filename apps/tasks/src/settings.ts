import { auditSettings } from '@countersign/audit';
import { Roles, clientSettings, issuerSettings } from '@countersign/auth';
import { SPARE_CONNECTIONS } from '@countersign/engine';
import { commaList, serviceSettings } from '@countersign/runtime';
import { seamSettings } from '@countersign/seam';
import { z } from 'zod';

const webAddress = z.url({ protocol: /^https?$/ });

const fields = z.object({
  ...serviceSettings,
  ...issuerSettings,
  ...clientSettings,
  ...seamSettings,
  ...auditSettings,
  CONSOLE_CLIENT_ID: z.string(),
  CONSOLE_SCOPE: z.string().default('openid profile'),
  QUESTION_GROUPS: commaList
    .refine((groups) => !groups.includes(Roles.payments), 'must not name the payers, whom it could tip off')
    .optional(),
  PAYMENTS_URL: webAddress,
  TEMPORAL_WEB_URL: webAddress.optional(),
  /** Only for the console's links into Temporal Web. */
  TEMPORAL_NAMESPACE: z.string().default('default'),
  /** How many async jobs this node runs at once. Timers have places of their own. With 0 it runs neither. */
  JOBS_AT_ONCE: z.coerce.number().int().min(0).max(1_000).default(8),
  DATABASE_CONNECTIONS: z.coerce.number().int().min(1).max(1_000).default(20),
  /** How many transactions may hold one of those while a handler, a script or an HTTP call runs. */
  CALLS_AT_ONCE: z.coerce.number().int().min(1).default(8),
  /** The path of a module whose default export has the handlers, by name. */
  HANDLERS_MODULE: z.string().optional(),
  HTTP_ALLOWED_HOSTS: commaList.optional(),
  /** The server to which mail tasks send, and the sender of a message whose task names none. */
  MAIL_URL: z.url({ protocol: /^smtps?$/ }).optional(),
  MAIL_FROM: z.string().min(1).default('countersign@localhost'),
  CALENDAR_FILE: z.string().optional(),
  HISTORY_DAYS: z.coerce.number().int().min(1).max(36_500).optional(),
  SCRIPT_TIME_MS: z.coerce.number().int().min(10).max(25_000).default(5_000),
  SCRIPT_MEMORY_MB: z.coerce.number().int().min(16).max(1_024).default(64),
});

export const settingsSchema = fields.refine(
  ({ DATABASE_CONNECTIONS, CALLS_AT_ONCE }) => DATABASE_CONNECTIONS >= CALLS_AT_ONCE + SPARE_CONNECTIONS,
  {
    path: ['DATABASE_CONNECTIONS'],
    error: `must be at least ${SPARE_CONNECTIONS} more than COUNTERSIGN_CALLS_AT_ONCE, or slow calls could stop people's work`,
  },
);

export type Settings = z.output<typeof settingsSchema>;
