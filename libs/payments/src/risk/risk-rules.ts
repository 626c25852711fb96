import assert from 'node:assert';
import type { Caller } from '@countersign/auth';
import type { risk } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { ruleList } from '@countersign/risk';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';

const PAGE = 20;
const NO_VERSION = 'must be a version of the rules: a whole number from 1';

const version = z.coerce
  .number(NO_VERSION)
  .int(NO_VERSION)
  .min(1, NO_VERSION)
  .max(2 ** 30, NO_VERSION);

/** It takes back what `inForce` gave, edited. The rules are checked here too, since gRPC would drop a misspelt field. */
export const change = z.strictObject({
  version,
  rules: ruleList,
  comment: z.string().default(''),
  setBy: z.unknown().optional(),
  setAt: z.unknown().optional(),
});
export const historyQuery = z.strictObject({ after: version.optional() });

/** Reads and changes Risk's rules. Each method takes the request as it was sent. */
export class RiskRules {
  constructor(private readonly risk: Domains['risk']) {}

  async inForce(): Promise<risk.RuleSet> {
    const [ruleSet] = (await this.risk.retrieveRuleSets({ upTo: 0, limit: 1 })).ruleSets;
    assert(ruleSet, 'Expected Risk to have rules in force, but it named none.');
    return ruleSet;
  }

  async read(sent: string | number): Promise<risk.RuleSet> {
    const wanted = parseOrRefuse(z.object({ version }), { version: sent }).version;
    const [ruleSet] = (await this.risk.retrieveRuleSets({ upTo: wanted, limit: 1 })).ruleSets;
    if (ruleSet?.version !== wanted)
      throw new Refusal('not-found', `The risk rules have no version ${wanted}.`);
    return ruleSet;
  }

  /** Newest first. */
  async history(sent: unknown): Promise<{ items: risk.RuleSet[]; next: string | undefined }> {
    const { after } = parseOrRefuse(historyQuery, sent);
    if (after === 1) return { items: [], next: undefined };
    const { ruleSets } = await this.risk.retrieveRuleSets({ upTo: after ? after - 1 : 0, limit: PAGE });
    const oldest = ruleSets.at(-1)?.version ?? 1;
    return { items: ruleSets, next: oldest > 1 ? String(oldest) : undefined };
  }

  /** Safe to repeat. */
  async replace(caller: Caller, sent: unknown): Promise<risk.RuleSet> {
    const { version, rules, comment } = parseOrRefuse(change, sent);
    const { ruleSet } = await this.risk.updateRuleSet({ version, rules, comment, setBy: caller.subject });
    assert(ruleSet, 'Expected Risk to answer with the rules in force, but it did not.');
    return ruleSet;
  }
}
