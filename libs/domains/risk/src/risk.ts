import type { Service, risk as contract } from '@countersign/contracts';
import { gather, type Database } from '@countersign/database';
import { answerEach, anyAccountId, done } from '@countersign/domain-kit';
import { positiveMoney } from '@countersign/money';
import { correlationId } from '@countersign/runtime';
import { z } from 'zod';
import type { Command } from './assessments.js';
import { Risk1798761600002 } from './migration.js';
import { applyCommands, findAssessments, findDiscrepancies } from './store.js';

export const riskSchema = { schema: 'risk', migrations: [Risk1798761600002] };

const paymentToAssess = z.object({ correlationId, debtorAccount: anyAccountId, amount: positiveMoney });

export function risk(db: Database, clock = () => new Date()): Service<contract.RiskServiceDefinition> {
  const apply = gather(
    (command: Command) => command.correlationId,
    (commands) => db.contendedTransaction((tx) => applyCommands(tx, commands, clock())),
  );

  return {
    evaluateFraudEvaluationAssessment: async ({ payments }) => ({
      verdicts: await answerEach(payments, paymentToAssess, { ...done, referred: false }, (payment) =>
        apply({ kind: 'assess', ...payment }),
      ),
    }),
    controlFraudEvaluationAssessment: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, done, (id) =>
        apply({ kind: 'give-back', correlationId: id }),
      ),
    }),
    retrieveFraudEvaluationAssessment: async ({ selection }) => ({
      assessments: await findAssessments(db, selection),
    }),
    evaluateLimitUsage: async () => ({ discrepancies: await findDiscrepancies(db) }),
  };
}
