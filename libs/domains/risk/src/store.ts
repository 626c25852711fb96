import assert from 'node:assert';
import type { domain, risk } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { ChangeSet, selecting } from '@countersign/domain-kit';
import { decide, usageKeyOf, usesLimit, type Assessment, type Command, type Usage } from './assessments.js';

const SELECT = `
  SELECT correlation_id AS "correlationId", digest, usage_key AS "usageKey", amount, verdict, rule, explanation,
    rules_version AS "rulesVersion", given_back AS "givenBack"
  FROM assessment`;

const lockAssessments = sql<Assessment>(
  `${SELECT} WHERE correlation_id = ANY ($1) ORDER BY correlation_id FOR UPDATE`,
);
const lockUsage = sql<Usage>(`
  SELECT key, used FROM daily_usage
  WHERE key = ANY ($1::text[] || ARRAY(SELECT usage_key FROM assessment WHERE correlation_id = ANY ($2)))
  ORDER BY key FOR UPDATE`);
const rulesInForce = sql<{ version: number; refer_from: string; daily_limit: string }>(
  'SELECT version, refer_from, daily_limit FROM rule_set ORDER BY version DESC LIMIT 1',
);

const ASSESSMENTS = `a("correlationId" text, digest text, "usageKey" text, amount bigint, verdict text, rule text,
  explanation text, "rulesVersion" integer, "givenBack" boolean)`;

const save = sql(`
  WITH new_assessments AS (
    INSERT INTO assessment SELECT * FROM json_to_recordset($1) ${ASSESSMENTS}
  ), changed_assessments AS (
    INSERT INTO assessment SELECT * FROM json_to_recordset($2) ${ASSESSMENTS}
    ON CONFLICT (correlation_id) DO UPDATE SET given_back = excluded.given_back
  ), new_usage AS (
    INSERT INTO daily_usage SELECT * FROM json_to_recordset($3) u(key text, used numeric)
  )
  INSERT INTO daily_usage SELECT * FROM json_to_recordset($4) u(key text, used numeric)
  ON CONFLICT (key) DO UPDATE SET used = excluded.used`);

/** Locks what the commands touch, decides each in turn, and writes once. */
export async function applyCommands(
  tx: Transaction,
  commands: Command[],
  now: Date,
): Promise<Partial<risk.Verdict>[]> {
  const ids = commands.map(({ correlationId }) => correlationId);
  const keys = commands.flatMap((command) => (command.kind === 'assess' ? [usageKeyOf(command, now)] : []));
  const [assessmentRows, usageRows, [inForce]] = await Promise.all([
    tx.query(lockAssessments, [ids]),
    tx.query(lockUsage, [[...new Set(keys)], ids]),
    tx.query(rulesInForce),
  ]);
  assert(inForce, 'Expected a set of risk rules, but the table is empty.');

  const assessments = new ChangeSet(assessmentRows, (row) => row.correlationId);
  const usage = new ChangeSet(usageRows, (row) => row.key);
  const rules = {
    version: inForce.version,
    referFromMajor: BigInt(inForce.refer_from),
    dailyLimitMajor: BigInt(inForce.daily_limit),
  };
  const answers = commands.map((command) => decide(command, { assessments, usage, rules, now }));
  if (!assessments.isEmpty) tx.send(save, [...assessments.toParameters(), ...usage.toParameters()]);
  return answers;
}

export async function findAssessments(
  db: Database,
  selection: domain.Selection | undefined,
): Promise<risk.FraudEvaluationAssessment[]> {
  return (await selecting<Assessment>(db, `${SELECT} WHERE true`, selection)).map((assessment) => ({
    correlationId: assessment.correlationId,
    referred: assessment.verdict === 'refer',
    usesLimit: usesLimit(assessment),
    rule: assessment.rule ?? '',
    explanation: assessment.explanation ?? '',
    rulesVersion: assessment.rulesVersion ?? 0,
  }));
}

export function findDiscrepancies(db: Database): Promise<domain.Discrepancy[]> {
  return db.snapshot((tx) =>
    tx.query(`
    SELECT substr(key, 16) AS "accountId",
      format('On %s it shows %s minor units of %s used, but its assessments come to %s.',
        left(key, 10), coalesce(used, 0), substr(key, 12, 3), coalesce(assessed, 0)) AS detail
    FROM daily_usage FULL JOIN (
      SELECT usage_key AS key, sum(amount) AS assessed FROM assessment
      WHERE verdict <> 'refuse' AND NOT given_back GROUP BY usage_key
    ) sums USING (key)
    WHERE coalesce(used, 0) <> coalesce(assessed, 0) ORDER BY key LIMIT 1000`),
  );
}
