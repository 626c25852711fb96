import { sql, type Transaction } from '@countersign/database';
import { conflict, digestOf, undone, type Outcome, type SignedLine } from '@countersign/domain-kit';

export type Command = { correlationId: string } & (
  { kind: 'post'; lines: SignedLine[] } | { kind: 'reverse' }
);

interface Recorded {
  correlationId: string;
  /** Null where the undo came first. */
  digest: string | null;
  reversed: boolean;
}

interface NewEntry {
  correlationId: string;
  isReversal: boolean;
  digest: string | null;
  lines: SignedLine[];
}

const load = sql<Recorded>(`
  SELECT correlation_id AS "correlationId", max(digest) AS digest, bool_or(is_reversal) AS reversed
  FROM entry WHERE correlation_id = ANY ($1) GROUP BY correlation_id`);

const append = sql(`
  WITH stamp AS (SELECT posting_time($4) AS posted_at), entries AS (
    INSERT INTO entry SELECT e.*, posted_at FROM stamp, json_to_recordset($1) e("correlationId" text, "isReversal" boolean, digest text)
  )
  INSERT INTO line
  SELECT "correlationId", false, number, "accountId", currency, "amountMinor", posted_at FROM stamp, json_to_recordset($2)
    l("correlationId" text, number smallint, "accountId" text, currency text, "amountMinor" bigint)
  UNION ALL
  SELECT correlation_id, true, number, account_id, currency, -amount, greatest(stamp.posted_at, line.posted_at) FROM stamp, line
  WHERE correlation_id = ANY ($3) AND NOT is_reversal`);

/** Takes no lock: rows are only ever added, so the primary key settles each race. */
export async function applyCommands(
  tx: Transaction,
  commands: Command[],
  now: Date | null,
): Promise<Partial<Outcome>[]> {
  const rows = await tx.query(load, [commands.map(({ correlationId }) => correlationId)]);
  const recorded = new Map(rows.map((row) => [row.correlationId, row]));
  const decisions = commands.map((command) => decide(command, recorded.get(command.correlationId)));

  const entries = decisions.flatMap(({ entry }) => entry ?? []);
  if (entries.length > 0) {
    entries.sort((a, b) => (a.correlationId < b.correlationId ? -1 : 1));
    const heads = entries.map(({ correlationId, isReversal, digest }) => ({
      correlationId,
      isReversal,
      digest,
    }));
    // Amounts are made text here: a replacer for bigints takes JSON.stringify off its fast path.
    const lines = entries.flatMap(({ correlationId, lines }) =>
      lines.map(({ accountId, currency, amountMinor }, index) => {
        return { correlationId, number: index + 1, accountId, currency, amountMinor: String(amountMinor) };
      }),
    );
    const reversed = entries.filter(({ isReversal }) => isReversal).map(({ correlationId }) => correlationId);
    tx.send(append, [JSON.stringify(heads), JSON.stringify(lines), reversed, now]);
  }
  return decisions.map(({ answer }) => answer);
}

function decide(
  command: Command,
  recorded: Recorded | undefined,
): { answer: Partial<Outcome>; entry?: NewEntry } {
  const { correlationId } = command;
  const isUndone = recorded && (recorded.reversed || recorded.digest === null);
  if (command.kind === 'reverse') {
    if (isUndone) return { answer: {} };
    return {
      answer: {},
      entry: { correlationId, isReversal: recorded !== undefined, digest: null, lines: [] },
    };
  }

  const { lines } = command;
  const digest = digestOf(
    lines.map(({ accountId, currency, amountMinor }) => `${amountMinor} ${currency} ${accountId}`).join('\n'),
  );
  if (!recorded) return { answer: {}, entry: { correlationId, isReversal: false, digest, lines } };
  if (recorded.digest !== null && recorded.digest !== digest) return { answer: conflict };
  return { answer: isUndone ? undone : {} };
}
