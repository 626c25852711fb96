import type { domain } from '@countersign/contracts';
import type { StepAnswer } from '@countersign/saga';

/** A domain's outcomes, with all left out that Temporal's history must not hold. */
export function answers<Outcome extends domain.Outcome, const Value = undefined>(
  outcomes: Outcome[],
  valueOf?: (outcome: Outcome) => Value,
): StepAnswer<Value>[] {
  return outcomes.map((outcome) =>
    outcome.refusal ? { refused: outcome.refusal.reasonCode } : { value: valueOf?.(outcome) },
  );
}
