import type { Service, screening as contract } from '@countersign/contracts';
import { gather, type Database } from '@countersign/database';
import { answerEach } from '@countersign/domain-kit';
import { Refusal, correlationId, parseOrRefuse, plainText } from '@countersign/runtime';
import { z } from 'zod';
import { applyCommands, findAssessments, type Command } from './assessments.js';
import { wordsOf } from './matching/words.js';
import { Screening1798761600004 } from './migration.js';
import { Watchlists } from './watchlists.js';

export const screeningSchema = { schema: 'screening', migrations: [Screening1798761600004] };

const paymentToScreen = z.object({
  correlationId,
  round: z.int().min(1).max(1_000),
  texts: z
    .array(z.object({ field: plainText(64), text: plainText(1_000) }))
    .min(1)
    .max(50),
});

const listedName = plainText(500).refine((name) => wordsOf(name).length > 0, 'must have a letter or a digit');

const watchlistUpdate = z.object({
  source: z.string().regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'must be up to 40 small letters, digits and hyphens'),
  actor: plainText(255),
  entries: z
    .array(
      z.strictObject({
        id: plainText(100),
        name: listedName,
        aliases: z.array(listedName).max(500).default([]),
        programmes: z.array(plainText(100)).max(50).default([]),
      }),
    )
    .min(1, 'must not be empty, since an empty list would clear everybody')
    .max(200_000)
    .refine(
      (entries) => new Set(entries.map(({ id }) => id)).size === entries.length,
      'must each have their own id',
    ),
});

export function screening(db: Database): Service<contract.ScreeningServiceDefinition> {
  const watchlists = new Watchlists(db);
  const gathered = gather(
    (command: Command) => command.correlationId,
    (commands) => db.contendedTransaction((tx) => applyCommands(tx, commands, watchlists)),
  );

  async function apply(command: Command) {
    const answer = await gathered(command);
    if (answer === 'no-list')
      throw new Refusal('unavailable', 'No watchlist is loaded, so nobody can be screened.');
    return answer;
  }

  const clear: contract.Verdict = { refusal: undefined, hit: false };
  const closed: contract.Closure = { refusal: undefined, roundsWithAHit: [] };
  return {
    evaluateRegulatoryComplianceAssessment: async ({ payments }) => ({
      verdicts: await answerEach(payments, paymentToScreen, clear, (payment) =>
        apply({ kind: 'screen', ...payment }),
      ),
    }),
    controlRegulatoryComplianceAssessment: async ({ correlationIds }) => ({
      closures: await answerEach(correlationIds, correlationId, closed, (id) =>
        apply({ kind: 'close', correlationId: id }),
      ),
    }),
    retrieveRegulatoryComplianceAssessment: async ({ selection }) => ({
      assessments: await findAssessments(db, selection),
    }),
    updateWatchlist: async (request) => ({
      version: await watchlists.replace(parseOrRefuse(watchlistUpdate, request)),
    }),
  };
}
