import { risk, type Service } from '@countersign/contracts';
import { Skipped, expectSame, wordFor } from '../expecting.js';
import { MARK } from '../marks.js';
import type { Check, Suite } from '../run-suite.js';
import { stepChecks, undoAll, type Step } from '../step-checks.js';
import { selecting } from '../trial.js';

type Risk = Service<risk.RiskServiceDefinition>;

const assess: Step<Risk, risk.PaymentToAssess> = {
  name: 'assess',
  // The rules are the bank's own, and are left alone. A tiny first payment from each account should pass any.
  prepare: (trial) =>
    Promise.resolve((correlationId, variant) => ({
      correlationId,
      debtorAccount: `${trial.prefix}D${correlationId.replace(/\D/g, '').slice(-5)}`,
      amount: trial.amount(variant),
    })),
  run: async (service, payments) => (await service.evaluateFraudEvaluationAssessment({ payments })).verdicts,
  undo: async (service, correlationIds) =>
    (await service.controlFraudEvaluationAssessment({ correlationIds })).outcomes,
  async effects(service, selection) {
    const { assessments } = await service.retrieveFraudEvaluationAssessment({ selection });
    return assessments.map(({ correlationId, usesLimit }) => [correlationId, Number(usesLimit)]);
  },
};

const refusal: Check<Risk> = {
  id: 'assess.refusal',
  promise: 'A refusal is repeated, even when the limit has since been given back',
  async run(trial) {
    const debtorAccount = trial.newAccountId();
    const passed: string[] = [];
    // The amounts grow slowly, so that a limit on their sum is likely to be met before a limit on one.
    for (let minor = 100; minor < 1e13; minor = Math.ceil(minor * 1.25)) {
      const payment = { correlationId: trial.newId(), debtorAccount, amount: trial.amount(minor) };
      const first = wordFor((await assess.run(trial.one, [payment]))[0]);
      if (first === 'done') {
        passed.push(payment.correlationId);
        continue;
      }
      await assess.undo(trial.one, passed);
      expectSame('the answer to a repeat', (await assess.run(trial.two, [payment])).map(wordFor), [first]);
      return;
    }
    throw new Skipped('Your rules refused no amount.');
  },
};

export const riskSuite: Suite<Risk> = {
  definition: risk.RiskServiceDefinition,
  probe: (service) => assess.effects(service, selecting([MARK])),
  checks: [
    ...stepChecks(assess),
    refusal,
    {
      id: 'totals',
      promise: "Each account's used limit equals its assessments",
      async run({ one, prefix }) {
        const { discrepancies } = await one.evaluateLimitUsage({});
        const ours = discrepancies.filter(({ accountId }) => accountId.includes(prefix));
        expectSame('the discrepancies', ours, []);
      },
    },
    undoAll(assess),
  ],
};
