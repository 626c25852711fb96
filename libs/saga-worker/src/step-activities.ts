import type { CountersignClient, SagaRun } from '@countersign/client';
import type { Step, StepAnswer } from '@countersign/saga';
import { traceContextOf, traced } from '@countersign/telemetry';
import { Refused, type SagaSpec, type StepSpec } from './saga-spec.js';

/** A saga's steps and undos, by the names under which its workflow calls them. Each attempt has a span in its trace. */
export function stepActivities<Input>(
  spec: SagaSpec<Input>,
  client: CountersignClient,
): Record<string, Step> {
  async function attempt(step: StepSpec<Input>, way: 'run' | 'undo', run: SagaRun): Promise<StepAnswer> {
    // Refinements and patterns are first checked here.
    const parsed = spec.input.safeParse(run.input);
    if (!parsed.success && way === 'run') return { refused: 'FF01' };
    const answer = await step[way]({
      correlationId: run.correlationId,
      input: parsed.data ?? (run.input as Input),
    });
    return answer instanceof Refused ? { refused: answer.reason } : {};
  }

  function activity(name: string, step: StepSpec<Input>, way: 'run' | 'undo'): [string, Step] {
    async function answerFor(correlationId: string, heedCancel: boolean | undefined): Promise<StepAnswer> {
      const run = await client.getSaga(spec.name, correlationId);
      if (heedCancel && run.cancelRequested) return { cancelled: true };
      const parent = traceContextOf(run.traceparent, run.tracestate);
      const attributes = { 'countersign.correlation_id': correlationId, 'countersign.saga': spec.name };
      return traced(`step ${name}`, { parent, attributes }, () => attempt(step, way, run));
    }
    return [
      name,
      ({ correlationIds, heedCancel }) => Promise.all(correlationIds.map((id) => answerFor(id, heedCancel))),
    ];
  }

  return Object.fromEntries(
    spec.steps
      .filter((item) => 'step' in item)
      .flatMap((step) => [activity(step.step, step, 'run'), activity(`${step.step}.undo`, step, 'undo')]),
  );
}
