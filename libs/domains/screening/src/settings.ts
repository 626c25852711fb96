import { commaList } from '@countersign/runtime';
import { z } from 'zod';
import { sourceName } from './lists/requests.js';

const DAY_MS = 86_400_000;

export const screeningSettings = {
  /** The sources without which no payment is screened, or `none`. */
  REQUIRED_WATCHLISTS: commaList
    .pipe(z.array(sourceName).min(1))
    .transform((sources) => sources.filter((source) => source !== 'none'))
    .default(['ofac-sdn', 'un']),
  /** A required list that has not been imported for this long is stale. A daily import may fail once. */
  WATCHLIST_MAX_AGE_MS: z.coerce
    .number()
    .int()
    .min(1)
    .default(2.5 * DAY_MS),
  CLEARANCE_MS: z.coerce
    .number()
    .int()
    .min(1)
    .max(3_660 * DAY_MS)
    .default(90 * DAY_MS),
};

export type ScreeningSettings = z.output<z.ZodObject<typeof screeningSettings>>;

/** For a domain that a test or a benchmark opens itself. A service always reads its settings from the environment. */
export const NO_LIST_REQUIRED = z.object(screeningSettings).parse({ REQUIRED_WATCHLISTS: 'none' });
