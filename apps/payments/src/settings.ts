import { auditSettings } from '@countersign/audit';
import { clientSettings, issuerSettings } from '@countersign/auth';
import { domainSettings } from '@countersign/domain-catalogue';
import { bic } from '@countersign/money';
import { commaList, serviceSettings } from '@countersign/runtime';
import { STEP_RETRIES } from '@countersign/saga';
import { modelGrants } from '@countersign/saga-host';
import { temporalSettings } from '@countersign/saga-worker';
import { seamSettings } from '@countersign/seam';
import { IANAZone } from 'luxon';
import { z } from 'zod';

const HOUR_MS = 3_600_000;
const milliseconds = (byDefault: number) => z.coerce.number().int().min(1).default(byDefault);

export const settingsSchema = z.object({
  ...serviceSettings,
  ...issuerSettings,
  ...clientSettings,
  ...seamSettings,
  ...auditSettings,
  ...temporalSettings,
  ...domainSettings,
  /** Together, a payment starts in the process that accepted it, which is the fast path. */
  RUN: commaList.pipe(z.array(z.enum(['api', 'worker'])).min(1)).default(['api', 'worker']),
  /** The one origin whose pages may call this API. */
  CONSOLE_URL: z.url().optional(),
  BANK_BIC: bic.optional(),
  /** Where the bank's days begin and end. */
  BANK_TIME_ZONE: z
    .string()
    .refine((name) => IANAZone.isValidZone(name), 'must be a time zone such as "Europe/Berlin"')
    .default('UTC'),
  /** How many runs of one saga may be processing before more are turned away. */
  MAX_BACKLOG: z.coerce.number().int().min(1).default(1_000),
  /** Times of the bank's day, or `never`. */
  RECONCILE_AT: commaList
    .pipe(
      z
        .array(
          z.string().regex(/^(([01]\d|2[0-3]):[0-5]\d|never)$/, 'must be times such as "04:30", or "never"'),
        )
        .min(1),
    )
    .transform((times) =>
      times
        .filter((time) => time !== 'never')
        .map((time) => ({ hour: Number(time.slice(0, 2)), minute: Number(time.slice(3)) })),
    )
    .prefault('04:30'),
  EVENT_DAYS: z.coerce.number().int().min(1).max(36_500).default(90),
  MODEL_GRANTS: modelGrants,
  HIT_DEADLINE_MS: milliseconds(24 * HOUR_MS),
  REFERRAL_DEADLINE_MS: milliseconds(72 * HOUR_MS),
  STEP_ATTEMPT_MS: milliseconds(STEP_RETRIES.attemptMs),
  STUCK_AFTER_MS: milliseconds(300_000),
});

export type Settings = z.output<typeof settingsSchema>;
