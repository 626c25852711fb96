import { LIMITS } from '../limits.js';
import { StepError } from '../step-error.js';
import type { Steps } from './effects.js';
import { Execution } from './execution.js';
import { activate, arrive, complete, leave } from './lifecycle.js';
import type { Operation, Run } from './run.js';

/** Works through the agenda until every token waits. After a `StepError` the run must be thrown away. */
export function* step(run: Run): Steps {
  let entered = 0;
  do {
    for (let operation; (operation = run.agenda.shift());) {
      const execution = new Execution(run, operation.tokenId);
      // Something earlier on the agenda may have interrupted it.
      if (!execution.alive) continue;
      const { elementId } = execution.token;
      try {
        if (operation.type === 'arrive' && ++entered > LIMITS.stepsPerCommand) {
          throw new Error(
            `The process took ${LIMITS.stepsPerCommand} steps without waiting. Is there a loop?`,
          );
        }
        yield* perform(operation, execution);
      } catch (error) {
        throw new StepError(elementId, error);
      }
    }
  } while (openJoins(run));
}

function* perform({ type, jobId }: Operation, execution: Execution): Steps {
  if (type === 'arrive') arrive(execution);
  else if (type === 'activate') yield* activate(execution);
  else if (type === 'complete') complete(execution);
  else if (type === 'leave') leave(execution);
  else fire(execution, jobId);
}

function fire(holder: Execution, jobId: string | undefined): void {
  const job = holder.token.jobs?.find(({ id }) => id === jobId);
  if (!job) throw new Error(`Token ${holder.id} does not hold job ${jobId ?? ''}.`);
  holder.removeJobs((held) => held === job);
  if (job.kind === 'timer') {
    const event = holder.nodeById(job.elementId);
    event.processor.timerFired?.(holder, event, job);
  } else {
    holder.run.plan(job.kind === 'enter' ? 'activate' : 'leave', holder);
  }
}

/** Joins are looked at only when nothing else moves, since a token that ends elsewhere can open an inclusive one. */
function openJoins(run: Run): boolean {
  const gateways = new Map<string, Execution[]>();
  for (const execution of run.find(({ phase }) => phase === 'joining')) {
    const key = `${execution.token.parentId ?? 0} ${execution.token.elementId}`;
    const waiting = gateways.get(key) ?? [];
    waiting.push(execution);
    gateways.set(key, waiting);
  }
  for (const waiting of gateways.values()) {
    const [survivor, ...merged] = waiting[0]?.node.processor.join?.(waiting) ?? [];
    if (!survivor) continue;
    for (const execution of merged) run.removeToken(execution);
    survivor.token.phase = 'active';
    run.plan('activate', survivor);
  }
  return run.agenda.length > 0;
}
