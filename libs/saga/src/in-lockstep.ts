import { LeftThePath } from './straight-through.js';
import type { Call, Runtime } from './runtime.js';
import { Saga, type Story } from './saga.js';
import type { AnyStep, StepInput } from './steps.js';

export interface Lockstep<Steps extends Record<keyof Steps, AnyStep>> {
  storyOf: (saga: Saga<Steps>) => Story;
  /** Makes one call. What it throws ends the whole telling, unless it is `LeftThePath`, which ends that call's stories. */
  perform: (activity: string, input: unknown) => Promise<unknown>;
  /** Hears of each step once all who took it together have their answers. */
  onStep: (summary: string, answers: unknown[], ms: number) => void;
}

interface Waiting {
  call: Call;
  resolve: (answer: unknown) => void;
  reject: (error: unknown) => void;
}

/** Where a story needs a workflow of its own, since it would wait for people. */
const TURNINGS = ['checkReview', 'raiseRepairTask'];

/**
 * The bulk path: tells the same story for many sagas, going forward or unwinding, and makes one call for all that
 * have come to the same step. Returns those that left it. After a failure, tell it again from the start.
 */
export async function inLockstep<Steps extends Record<keyof Steps, AnyStep>>(
  correlationIds: string[],
  { storyOf, perform, onStep }: Lockstep<Steps>,
): Promise<string[]> {
  const left: string[] = [];
  let waiting: Waiting[] = [];
  let telling = correlationIds.length;
  let everyoneWaits = (): void => undefined;
  const check = () => waiting.length === telling && everyoneWaits();

  const runtime: Runtime = {
    call: (call) =>
      new Promise((resolve, reject) => {
        if (TURNINGS.includes(call.activity)) throw new LeftThePath();
        waiting.push({ call, resolve, reject });
        check();
      }),
    wait: () => Promise.reject(new LeftThePath()),
    show: () => undefined,
  };
  for (const correlationId of correlationIds) {
    const saga = new Saga<Steps>(correlationId, runtime);
    void saga
      .tell(storyOf(saga))
      // A defect, too, is best shown in a workflow of its own, where it holds up nobody else.
      .catch(() => left.push(correlationId))
      .then(() => (telling--, check()));
  }

  for (;;) {
    await new Promise<void>((resolve) => ((everyoneWaits = resolve), check()));
    if (telling === 0) return left;
    const groups = byStep(waiting);
    waiting = [];
    for (const group of groups) await answer(group);
  }

  async function answer(group: [Waiting, ...Waiting[]]): Promise<void> {
    const startedAt = Date.now();
    try {
      const answers = await together(group, perform);
      onStep(group[0].call.summary, answers, Date.now() - startedAt);
      group.forEach(({ resolve }, index) => resolve(answers[index]));
    } catch (error) {
      if (!(error instanceof LeftThePath)) throw error;
      for (const { reject } of group) reject(error);
    }
  }
}

function byStep(waiting: Waiting[]): Iterable<[Waiting, ...Waiting[]]> {
  const groups = new Map<string, [Waiting, ...Waiting[]]>();
  for (const one of waiting) {
    const { heedCancel, args } = one.call.input as Partial<StepInput<unknown>>;
    const key = JSON.stringify([one.call.activity, heedCancel, args]);
    const group = groups.get(key);
    if (group) group.push(one);
    else groups.set(key, [one]);
  }
  return groups.values();
}

/** A step takes a list. The host's activities take one saga, and share statements by themselves. */
async function together(
  group: [Waiting, ...Waiting[]],
  perform: Lockstep<never>['perform'],
): Promise<unknown[]> {
  const { activity, input } = group[0].call;
  if (!isStep(input)) return Promise.all(group.map(({ call }) => perform(activity, call.input)));
  const correlationIds = group.flatMap(({ call }) => (call.input as StepInput).correlationIds);
  const answers = (await perform(activity, { ...input, correlationIds })) as unknown[];
  return answers.map((answer) => [answer]);
}

function isStep(input: unknown): input is StepInput<unknown> {
  return 'correlationIds' in (input as object);
}
