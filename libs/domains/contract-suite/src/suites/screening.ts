import { screening, type Service } from '@countersign/contracts';
import { Skipped, expectSame, wordFor } from '../expecting.js';
import { MARK } from '../marks.js';
import type { Check, Suite } from '../run-suite.js';
import { stepChecks, undoAll, type Step } from '../step-checks.js';
import { selecting } from '../trial.js';

type Screening = Service<screening.ScreeningServiceDefinition>;

function payment(
  correlationId: string,
  round: number,
  field: string,
  text: string,
): screening.PaymentToScreen {
  return { correlationId, round, texts: [{ field, text }] };
}

const screen: Step<Screening, screening.PaymentToScreen> = {
  name: 'screen',
  prepare: () => Promise.resolve((id, variant) => payment(id, 1, 'remittance', `Invoice ${variant}`)),
  run: async (service, payments) =>
    (await service.evaluateRegulatoryComplianceAssessment({ payments })).verdicts,
  undo: async (service, correlationIds) =>
    (await service.controlRegulatoryComplianceAssessment({ correlationIds })).closures,
  async effects(service, selection) {
    const { assessments } = await service.retrieveRegulatoryComplianceAssessment({ selection });
    return assessments.map(({ correlationId, rounds }) => [correlationId, rounds.length]);
  },
  outlivesUndo: true,
};

const hits: Check<Screening> = {
  id: 'screen.hits',
  promise: 'A hit is repeated, is no hit in the next round, and is reported on closing',
  async run(trial) {
    const { one, two, listedName } = trial;
    if (listedName === undefined) throw new Skipped('It needs --listed-name: a name on one of your lists.');
    const id = trial.newId();
    async function verdict(node: Screening, round: number, name: string): Promise<string> {
      const payments = [payment(id, round, 'creditorName', name)];
      const [found] = (await node.evaluateRegulatoryComplianceAssessment({ payments })).verdicts;
      return found?.hit ? 'hit' : wordFor(found);
    }
    expectSame('the verdict on the listed name', await verdict(one, 1, listedName), 'hit');
    expectSame('the verdict of round 2', await verdict(two, 2, listedName), 'done');
    expectSame('the verdict of round 1, repeated', await verdict(two, 1, listedName), 'hit');
    for (const node of [one, two]) {
      const { closures } = await node.controlRegulatoryComplianceAssessment({ correlationIds: [id] });
      expectSame('the rounds with a hit', closures[0]?.roundsWithAHit, [1]);
    }
  },
};

export const screeningSuite: Suite<Screening> = {
  definition: screening.ScreeningServiceDefinition,
  probe: (service) => screen.effects(service, selecting([MARK])),
  checks: [...stepChecks(screen), hits, undoAll(screen)],
};
