import type { Service, risk as contract } from '@countersign/contracts';
import { gather, type Database } from '@countersign/database';
import { answerEach, anyAccountId, digestOf, done } from '@countersign/domain-kit';
import { positiveMoney } from '@countersign/money';
import { Refusal, correlationId } from '@countersign/runtime';
import { DateTime } from 'luxon';
import { z } from 'zod';
import type { Command } from './assessments.js';
import { Risk1798761600002 } from './migration.js';
import { RuleSets } from './rules/rule-sets.js';
import { applyCommands, findAssessments, findDiscrepancies } from './store.js';

export const riskSchema = { schema: 'risk', migrations: [Risk1798761600002] };

const IBAN_SHAPE = /^[A-Z]{2}\d\d[A-Z\d]{11,30}$/;

const paymentToAssess = z.object({
  correlationId,
  debtorAccount: anyAccountId,
  amount: positiveMoney,
  creditorAccount: z.string().max(34).default(''),
  creditorAgent: z.string().max(35).default(''),
});

export function risk(db: Database, clock = () => new Date()): Service<contract.RiskServiceDefinition> {
  const ruleSets = new RuleSets(db, clock);
  const apply = gather(
    (command: Command) => command.correlationId,
    (commands) => db.contendedTransaction((tx) => applyCommands(tx, commands, ruleSets, clock())),
  );
  const applyToEach = async (kind: 'approve' | 'give-back', ids: string[]) => ({
    outcomes: await answerEach(ids, correlationId, done, (id) => apply({ kind, correlationId: id })),
  });

  return {
    async evaluateFraudEvaluationAssessment({ payments, timeZone }) {
      const day = DateTime.fromJSDate(clock(), { zone: timeZone ?? 'UTC' }).toISODate();
      if (day === null) throw Refusal.ofField('invalid', 'timeZone', 'must be a zone such as Europe/Berlin');
      const blank = { ...done, referred: false };
      const verdicts = await answerEach(payments, paymentToAssess, blank, (payment) => {
        const { correlationId, debtorAccount, amount, creditorAccount, creditorAgent } = payment;
        const bank = IBAN_SHAPE.test(creditorAccount) ? '' : creditorAgent.toUpperCase();
        const payee = digestOf(debtorAccount, creditorAccount, bank);
        return apply({ kind: 'assess', correlationId, debtorAccount, payee, amount, day });
      });
      return { verdicts };
    },
    updateFraudEvaluationAssessment: ({ correlationIds }) => applyToEach('approve', correlationIds),
    controlFraudEvaluationAssessment: ({ correlationIds }) => applyToEach('give-back', correlationIds),
    retrieveFraudEvaluationAssessment: async ({ selection }) => ({
      assessments: await findAssessments(db, selection),
    }),
    evaluateLimitUsage: async () => ({ discrepancies: await findDiscrepancies(db) }),
    updateRuleSet: async (change) => ({ ruleSet: await ruleSets.replace(change) }),
    retrieveRuleSets: async (page) => ({ ruleSets: await ruleSets.list(page) }),
  };
}
