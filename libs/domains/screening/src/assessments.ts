import type { domain, screening } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { ChangeSet, conflict, digestOf, selecting, undone } from '@countersign/domain-kit';
import { scopeOf } from './clearances/scope.js';
import { activeClearances, recordUses, type Use } from './clearances/uses.js';
import type { IndexedLists, ListsInForce } from './lists/lists-in-force.js';
import type { Searches } from './searches.js';

export type Command =
  ({ kind: 'screen' } & screening.PaymentToScreen) | { kind: 'close'; correlationId: string };

export type Answer = Partial<screening.Verdict & screening.Closure> | { problems: screening.ListProblem[] };

interface RecordedRound extends Omit<screening.Round, 'remembered' | 'screenedAt'> {
  digest: string;
  screenedAt: string;
  remembered?: screening.RememberedMatch[];
  /** What a clearance of each of its matches would cover. */
  clearable?: { relationship: screening.Relationship; scopes: string[] };
}

interface Assessment {
  correlationId: string;
  closedAt: Date | null;
  rounds: RecordedRound[];
}

interface Found {
  match: screening.Match;
  scope: string;
}

/** What one transaction has loaded, and what it will write. */
interface Books {
  assessments: ChangeSet<Assessment>;
  lists: IndexedLists;
  clearances: Map<string, string>;
  uses: Use[];
  now: Date;
}

const MATCHES_PER_ROUND = 25;
const BYTES_PER_ROUND = 128 * 1024;

const SELECT = 'SELECT correlation_id AS "correlationId", closed_at AS "closedAt", rounds FROM assessment';
const lock = sql<Assessment>(`${SELECT} WHERE correlation_id = ANY ($1) ORDER BY correlation_id FOR UPDATE`);
const one = sql<Assessment>(`${SELECT} WHERE correlation_id = $1`);

const ASSESSMENTS = 'a("correlationId" text, "closedAt" timestamptz, rounds jsonb)';
const save = sql(`
  WITH new_assessments AS (INSERT INTO assessment SELECT * FROM json_to_recordset($1) ${ASSESSMENTS})
  INSERT INTO assessment SELECT * FROM json_to_recordset($2) ${ASSESSMENTS}
  ON CONFLICT (correlation_id) DO UPDATE SET closed_at = excluded.closed_at, rounds = excluded.rounds`);

/** Locks what the commands touch, decides each in turn, and writes once. */
export async function applyCommands(
  tx: Transaction,
  commands: Command[],
  inForce: ListsInForce,
  searches: Searches,
  now: Date,
): Promise<Answer[]> {
  const [rows, lists] = await Promise.all([
    tx.query(lock, [commands.map(({ correlationId }) => correlationId)]),
    inForce.get(tx),
  ]);
  const found = commands.map((command) =>
    command.kind === 'screen' ? search(command, lists, searches) : [],
  );
  const scopes = found.flat().flatMap(({ scope }) => scope || []);
  const clearances = await activeClearances(tx, scopes, now);
  const assessments = new ChangeSet(rows, (row) => row.correlationId);
  const books: Books = { assessments, lists, clearances, uses: [], now };

  const answers = commands.map((command, index) => decide(command, found[index] as Found[], books));
  if (!assessments.isEmpty) tx.send(save, assessments.toParameters());
  recordUses(tx, books.uses, now);
  return answers;
}

function search(
  { texts, relationship }: screening.PaymentToScreen,
  { matcher }: IndexedLists,
  searches: Searches,
): Found[] {
  return searches.matchesOf(texts, matcher).map((match) => {
    const isFreeText = texts.some(({ field, freeText }) => freeText && field === match.field);
    return { match, scope: relationship ? scopeOf(relationship, match, isFreeText) : '' };
  });
}

function decide(command: Command, found: Found[], books: Books): Answer {
  const { assessments, lists, clearances, uses, now } = books;
  const { correlationId } = command;
  const assessment = assessments.get(correlationId) ?? { correlationId, closedAt: null, rounds: [] };
  if (command.kind === 'close') {
    if (!assessment.closedAt) assessments.put({ ...assessment, closedAt: now });
    const hits = assessment.rounds.filter(({ matches }) => matches.length > 0);
    return { roundsWithAHit: hits.map(({ round }) => round).sort((a, b) => a - b) };
  }

  const { round, texts, relationship } = command;
  const digest = digestOf(JSON.stringify([texts, relationship]));
  const recorded = assessment.rounds.find((earlier) => earlier.round === round);
  if (recorded && recorded.digest !== digest) return conflict;
  if (assessment.closedAt) return undone;
  if (recorded) return { hit: recorded.matches.length > 0 };
  if (lists.problems.length > 0) return { problems: lists.problems };

  const earlierRounds = assessment.rounds.filter((other) => other.round < round);
  const seen = new Set(earlierRounds.flatMap(({ matches }) => matches.map(identityOf)));
  const fresh = found.filter(({ match }) => !seen.has(identityOf(match)));
  const hits = oneRoundOf(fresh.filter(({ scope }) => !clearances.has(scope)));
  const remembered = fresh.flatMap(({ match, scope }) => {
    const clearanceId = clearances.get(scope);
    return clearanceId === undefined ? [] : { clearanceId, match };
  });

  const record: RecordedRound = {
    round,
    digest,
    screenedAt: now.toISOString(),
    lists: lists.versions,
    matches: hits.map(({ match }) => match),
  };
  if (remembered.length > 0) record.remembered = remembered;
  if (hits.length > 0 && relationship)
    record.clearable = { relationship, scopes: hits.map(({ scope }) => scope) };
  assessments.put({ ...assessment, rounds: [...assessment.rounds, record] });
  for (const { clearanceId } of remembered) uses.push({ clearanceId, correlationId, round });
  return { hit: hits.length > 0 };
}

/**
 * As many as people can weigh at once, and as one message to them can hold. Any others are still new in the next
 * round, so none is cleared unseen.
 */
function oneRoundOf(found: Found[]): Found[] {
  let bytes = 0;
  return found.slice(0, MATCHES_PER_ROUND).filter(({ match }, index) => {
    bytes += Buffer.byteLength(JSON.stringify(match));
    return index === 0 || bytes <= BYTES_PER_ROUND;
  });
}

/** Two matches are the same if the same entry matched the same field, whichever version of its list it was in. */
function identityOf({ field, source, entryId }: screening.Match): string {
  return JSON.stringify([field, source, entryId]);
}

export async function findRound(
  db: Database,
  correlationId: string,
  round: number,
): Promise<RecordedRound | undefined> {
  const [assessment] = await db.query(one, [correlationId]);
  return assessment?.rounds.find((recorded) => recorded.round === round);
}

export async function findAssessments(
  db: Database,
  selection: domain.Selection | undefined,
): Promise<screening.RegulatoryComplianceAssessment[]> {
  const rows = await selecting<Assessment>(db, `${SELECT} WHERE true`, selection);
  return rows.map(({ correlationId, closedAt, rounds }) => ({
    correlationId,
    closedAt: closedAt ?? undefined,
    rounds: rounds.map(({ round, lists, screenedAt, matches, remembered = [] }) => ({
      round,
      lists,
      screenedAt: new Date(screenedAt),
      matches,
      remembered,
    })),
  }));
}
