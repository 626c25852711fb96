import type { domain, screening } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { ChangeSet, conflict, digestOf, selecting, undone } from '@countersign/domain-kit';
import { identityOf } from './matching/matcher.js';
import type { ListsInForce, Watchlists } from './watchlists.js';

export type Command =
  ({ kind: 'screen' } & screening.PaymentToScreen) | { kind: 'close'; correlationId: string };

export type Answer = Partial<screening.Verdict & screening.Closure> | 'no-list';

interface Assessment {
  correlationId: string;
  closed: boolean;
  rounds: (screening.Round & { digest: string; lists: string })[];
}

/** As many as people can weigh at once. Any others are still new in the next round, so none is cleared unseen. */
const MATCHES_PER_ROUND = 25;

const SELECT = 'SELECT correlation_id AS "correlationId", closed, rounds FROM assessment';
const lock = sql<Assessment>(`${SELECT} WHERE correlation_id = ANY ($1) ORDER BY correlation_id FOR UPDATE`);

const ASSESSMENTS = 'a("correlationId" text, closed boolean, rounds jsonb)';
const save = sql(`
  WITH new_assessments AS (INSERT INTO assessment SELECT * FROM json_to_recordset($1) ${ASSESSMENTS})
  INSERT INTO assessment SELECT * FROM json_to_recordset($2) ${ASSESSMENTS}
  ON CONFLICT (correlation_id) DO UPDATE SET closed = excluded.closed, rounds = excluded.rounds`);

/** Locks what the commands touch, decides each in turn, and writes once. */
export async function applyCommands(
  tx: Transaction,
  commands: Command[],
  watchlists: Watchlists,
): Promise<Answer[]> {
  const [rows, lists] = await Promise.all([
    tx.query(lock, [commands.map(({ correlationId }) => correlationId)]),
    watchlists.inForce(tx),
  ]);
  const assessments = new ChangeSet(rows, (row) => row.correlationId);
  const answers = commands.map((command) => decide(command, assessments, lists));
  if (!assessments.isEmpty) tx.send(save, assessments.toParameters());
  return answers;
}

function decide(
  command: Command,
  assessments: ChangeSet<Assessment>,
  lists: ListsInForce | undefined,
): Answer {
  const { correlationId } = command;
  const assessment = assessments.get(correlationId) ?? { correlationId, closed: false, rounds: [] };
  if (command.kind === 'close') {
    if (!assessment.closed) assessments.put({ ...assessment, closed: true });
    const hits = assessment.rounds.filter(({ matches }) => matches.length > 0);
    return { roundsWithAHit: hits.map(({ round }) => round).sort((a, b) => a - b) };
  }

  const { round, texts } = command;
  const digest = digestOf(texts.map(({ field, text }) => [field, text]));
  const recorded = assessment.rounds.find((earlier) => earlier.round === round);
  if (recorded && recorded.digest !== digest) return conflict;
  if (assessment.closed) return undone;
  if (recorded) return { hit: recorded.matches.length > 0 };
  if (!lists) return 'no-list';

  const earlierRounds = assessment.rounds.filter((other) => other.round < round);
  const seen = new Set(earlierRounds.flatMap(({ matches }) => matches.map(identityOf)));
  const matches = texts
    .flatMap((text) => lists.matcher.find(text))
    .filter((match) => !seen.has(identityOf(match)))
    .sort((a, b) => b.score - a.score)
    .slice(0, MATCHES_PER_ROUND);
  assessments.put({
    ...assessment,
    rounds: [...assessment.rounds, { round, digest, lists: lists.versions, matches }],
  });
  return { hit: matches.length > 0 };
}

export async function findAssessments(
  db: Database,
  selection: domain.Selection | undefined,
): Promise<screening.RegulatoryComplianceAssessment[]> {
  const rows = await selecting<Assessment>(db, `${SELECT} WHERE true`, selection);
  return rows.map(({ correlationId, rounds }) => ({
    correlationId,
    rounds: rounds.map(({ round, matches }) => ({ round, matches })),
  }));
}
