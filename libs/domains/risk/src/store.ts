import type { domain, risk } from '@countersign/contracts';
import { sql, type Database, type Transaction } from '@countersign/database';
import { ChangeSet, selecting } from '@countersign/domain-kit';
import { decide, usageKeyOf, usesLimit, type Assessment, type Command, type Usage } from './assessments.js';
import { History } from './history.js';
import type { RuleSets } from './rules/rule-sets.js';

const SELECT = `
  SELECT correlation_id AS "correlationId", debtor_account AS "debtorAccount", payee, usage_key AS "usageKey", amount,
    verdict, rule, explanation, refusal_code AS "refusalCode", rules_version AS "rulesVersion",
    to_json(assessed_at) AS "assessedAt", approved, to_json(given_back_at) AS "givenBackAt"
  FROM assessment`;

const lockAssessments = sql<Assessment>(
  `${SELECT} WHERE correlation_id = ANY ($1) ORDER BY correlation_id FOR UPDATE`,
);
const lockUsage = sql<Usage>(`
  SELECT key, used FROM daily_usage
  WHERE key = ANY ($1::text[] || ARRAY(SELECT usage_key FROM assessment WHERE correlation_id = ANY ($2)))
  ORDER BY key FOR UPDATE`);

const ASSESSMENTS = `a("correlationId" text, "debtorAccount" text, payee text, "usageKey" text, amount bigint,
  verdict text, rule text, explanation text, "refusalCode" text, "rulesVersion" integer, "assessedAt" timestamptz,
  approved boolean, "givenBackAt" timestamptz)`;

const save = sql(`
  WITH new_assessments AS (
    INSERT INTO assessment SELECT * FROM json_to_recordset($1) ${ASSESSMENTS}
  ), changed_assessments AS (
    INSERT INTO assessment SELECT * FROM json_to_recordset($2) ${ASSESSMENTS}
    ON CONFLICT (correlation_id) DO UPDATE SET approved = excluded.approved, given_back_at = excluded.given_back_at
  ), new_usage AS (
    INSERT INTO daily_usage SELECT * FROM json_to_recordset($3) u(key text, used numeric)
  )
  INSERT INTO daily_usage SELECT * FROM json_to_recordset($4) u(key text, used numeric)
  ON CONFLICT (key) DO UPDATE SET used = excluded.used`);

/** Locks what the commands touch, decides each in turn, and writes once. */
export async function applyCommands(
  tx: Transaction,
  commands: Command[],
  ruleSets: RuleSets,
  time: Date,
): Promise<Partial<risk.Verdict>[]> {
  const now = time.toISOString();
  const payments = commands.filter((command) => command.kind === 'assess');
  const keys = new Set(payments.map(usageKeyOf));
  const undoing = commands.flatMap(({ kind, correlationId }) => (kind === 'give-back' ? correlationId : []));
  const [assessmentRows, usageRows, rules] = await Promise.all([
    tx.query(lockAssessments, [commands.map(({ correlationId }) => correlationId)]),
    tx.query(lockUsage, [[...keys], undoing]),
    ruleSets.inForce(tx),
  ]);

  const assessments = new ChangeSet(assessmentRows, (row) => row.correlationId);
  const usage = new ChangeSet(usageRows, (row) => row.key);
  const history = await History.lock(tx, payments, rules, time);
  const answers = commands.map((command) => decide(command, { assessments, usage, history, rules, now }));
  if (!assessments.isEmpty) tx.send(save, [...assessments.toParameters(), ...usage.toParameters()]);
  return answers;
}

export async function findAssessments(
  db: Database,
  selection: domain.Selection | undefined,
): Promise<risk.FraudEvaluationAssessment[]> {
  const date = (text: string | undefined) => (text ? new Date(text) : undefined);
  return (await selecting<Assessment>(db, `${SELECT} WHERE true`, selection)).map((assessment) => ({
    correlationId: assessment.correlationId,
    referred: assessment.verdict === 'refer',
    usesLimit: usesLimit(assessment),
    rule: assessment.rule ?? '',
    explanation: assessment.explanation ?? '',
    rulesVersion: assessment.rulesVersion ?? 0,
    refusalCode: assessment.refusalCode ?? '',
    assessedAt: date(assessment.assessedAt),
    givenBackAt: date(assessment.givenBackAt),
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
      WHERE verdict <> 'refuse' AND given_back_at IS NULL GROUP BY usage_key
    ) sums USING (key)
    WHERE coalesce(used, 0) <> coalesce(assessed, 0) ORDER BY key LIMIT 1000`),
  );
}
