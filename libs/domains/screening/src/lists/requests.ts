import { plainText } from '@countersign/runtime';
import { z } from 'zod';
import { actor, limit, reason } from '../requests.js';

export const sourceName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'must be up to 40 small letters, digits and hyphens');

const version = z.int32().min(1);
const name = plainText(500).regex(/[\p{L}\p{N}]/u, 'must have a letter or a digit');
const upTo = <Item extends z.ZodType>(most: number, item: Item) => z.array(item).max(most).default([]);
const DATE = String.raw`\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?`;

const details = z.object({
  kind: plainText(50).or(z.literal('')),
  weakAliases: upTo(500, plainText(500)),
  birthDates: upTo(100, z.string().regex(new RegExp(`^${DATE}(/${DATE})?$`), 'must be YYYY-MM-DD or YYYY')),
  addresses: upTo(1_000, plainText(1_000)),
  identifiers: upTo(2_000, z.object({ type: plainText(200).or(z.literal('')), value: plainText(500) })),
  nationalities: upTo(50, plainText(200)),
  remarks: plainText(100_000).or(z.literal('')),
});

const entry = z.object({
  id: plainText(500),
  name,
  aliases: upTo(500, name),
  programmes: upTo(50, plainText(100)),
  details: details.optional(),
});

export const watchlistUpdate = z.object({
  source: sourceName,
  actor,
  publishedOn: z.iso.date().optional(),
  entries: z
    .array(z.unknown())
    .min(1, 'must not be empty, since an empty list would clear everybody')
    .max(100_000)
    .pipe(z.array(entry))
    .superRefine((entries, context) => {
      const ids = new Set<string>();
      const repeat = entries.find(({ id }) => ids.has(id) || !ids.add(id));
      if (repeat) context.addIssue(`must each have their own id, but two have "${repeat.id}"`);
    }),
});

export const watchlistDecision = z.object({
  source: sourceName,
  version,
  approve: z.boolean(),
  actor,
  reason,
});

export const watchlistQuery = z.object({ source: sourceName.optional(), before: version.optional(), limit });

export const differenceQuery = z.object({
  source: sourceName,
  version,
  change: z.enum(['added', 'changed', 'removed']),
  after: plainText(500).optional(),
  limit,
});
