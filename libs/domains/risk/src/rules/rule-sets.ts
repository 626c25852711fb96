import assert from 'node:assert';
import type { risk } from '@countersign/contracts';
import { sql, type Database, type Queryable } from '@countersign/database';
import { pageLimit } from '@countersign/domain-kit';
import { Refusal, parseOrRefuse, plainText } from '@countersign/runtime';
import { z } from 'zod';
import { RuleBook } from './rule-book.js';
import { ruleList, type Rule } from './rule.js';

const version = z
  .int()
  .min(0)
  .max(2 ** 31 - 2);
const change = z.object({
  version,
  rules: ruleList,
  comment: plainText(500).or(z.literal('')),
  setBy: plainText(255),
});
const page = z.object({ upTo: version, limit: pageLimit(20) });

const FIELDS = 'version, rules, comment, set_by AS "setBy", set_at AS "setAt"';

const newest = sql<{ version: number; rules: Rule[] | null }>(
  'SELECT version, CASE WHEN version <> $1 THEN rules END AS rules FROM rule_set ORDER BY version DESC LIMIT 1',
);

/** Every version of the rules that there has been. */
export class RuleSets {
  private book = new RuleBook(0, []);

  constructor(
    private readonly db: Database,
    private readonly clock: () => Date,
  ) {}

  /** Asks the database each time, so a change binds every process at once. The rules travel only when they are new. */
  async inForce(tx: Queryable): Promise<RuleBook> {
    const known = this.book;
    const [row] = await tx.query(newest, [known.version]);
    assert(row, 'Expected a set of risk rules, but the table is empty.');
    return row.rules ? (this.book = new RuleBook(row.version, row.rules)) : known;
  }

  async replace(sent: risk.UpdateRuleSetRequest): Promise<risk.RuleSet> {
    const { version, rules, comment, setBy } = parseOrRefuse(change, sent);
    const [added] = await this.db.query<risk.RuleSet>(
      `INSERT INTO rule_set SELECT version + 1, $2, $3, $4, $5 FROM rule_set WHERE version = $1 AND rules <> $2
       ON CONFLICT DO NOTHING RETURNING ${FIELDS}`,
      [version, JSON.stringify(rules), comment, setBy, this.clock()],
    );
    if (added) return added;

    const [found] = await this.db.query<risk.RuleSet & { same: boolean }>(
      `SELECT ${FIELDS}, rules = $1 AS same FROM rule_set ORDER BY version DESC LIMIT 1`,
      [JSON.stringify(rules)],
    );
    assert(found, 'Expected a set of risk rules, but the table is empty.');
    const { same, ...current } = found;
    if (same) return current;
    const message = `is ${version}, but ${current.version} is in force. Read the rules again, and change those`;
    throw Refusal.ofField('conflict', 'version', message);
  }

  list(sent: risk.RetrieveRuleSetsRequest): Promise<risk.RuleSet[]> {
    const { upTo, limit } = parseOrRefuse(page, sent);
    return this.db.query(
      `SELECT ${FIELDS} FROM rule_set WHERE $1 = 0 OR version <= $1 ORDER BY version DESC LIMIT $2`,
      [upTo, limit],
    );
  }
}
