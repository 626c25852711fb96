import type { JsonObject } from '@countersign/bpmn';
import type { Move } from './moves.js';
import { observe } from './observe.js';
import type { Random } from './random.js';
import { Rejected, type RestEngine } from './rest-engine.js';
import type { Scenario } from './scenario.js';

/** Picks the next move, knowing how often each label has been made. */
export type Strategy = (moves: Move[], timesMade: (move: Move) => number) => Move | undefined;

/** Does the work in hand, and fires an event only when nothing else can happen. */
export const workFirst: Strategy = (moves, timesMade) =>
  moves.find(({ kind }) => kind !== 'event') ?? moves.toSorted((a, b) => timesMade(a) - timesMade(b))[0];

/** Fires each timer, message and signal once, as soon as it can. */
export const eventsFirst: Strategy = (moves, timesMade) =>
  moves.find((move) => move.kind === 'event' && timesMade(move) === 0) ?? workFirst(moves, timesMade);

export function atRandom(random: Random): Strategy {
  return (moves, timesMade) => {
    const fresh = moves.filter((move) => move.kind !== 'event' || timesMade(move) < 2);
    const sorted = fresh.toSorted((a, b) => a.label.localeCompare(b.label));
    return sorted.length > 0 ? random.pick(sorted) : workFirst(moves, timesMade);
  };
}

export interface Walk {
  /** The labels of the moves made, after `start`. */
  steps: string[];
  /** Why it did not reach the end. */
  stopped?: string;
  /** How the second engine differed from the first, after the last step. */
  difference?: string;
}

const MOST_STEPS = 300;
/** After so many steps a walk takes the scenario's first inputs, which lead out of any loop. */
const DETOUR_STEPS = 6;

/** Starts a deployed scenario on every engine, and makes the same moves on each until it ends or they differ. */
export async function walk(
  engines: RestEngine[],
  scenario: Scenario,
  inputs: JsonObject,
  strategy: Strategy,
): Promise<Walk> {
  const steps = ['start'];
  const timesMade = ({ label }: Move) => steps.filter((step) => step === label).length;
  let actions = engines.map((engine) => (): Promise<unknown> => scenario.start(engine, inputs));

  while (steps.length <= MOST_STEPS) {
    const refusals = await Promise.all(actions.map(refusalOf));
    const seen = await Promise.all(engines.map((engine) => observe(engine, scenario.topics)));
    const [ours = [], theirs = ours] = seen.map(({ facts }, n) => [
      ...facts,
      ...(refusals[n] ? ['refused'] : []),
    ]);
    const refusal = refusals.find(Boolean);
    const difference = differenceOf(ours, theirs);
    if (difference) return { steps, difference: refusal ? `${difference} (${refusal})` : difference };
    if (refusal) return { steps, stopped: refusal };
    if (ours.length === 0) return { steps };

    const label = strategy(seen[0]?.moves ?? [], timesMade)?.label;
    if (!label) return { steps, stopped: `Nothing can happen, but there is still: ${ours.join('; ')}` };
    const values = steps.length <= DETOUR_STEPS ? inputs : { ...inputs, ...scenario.inputs[0] };
    steps.push(label);
    actions = seen
      .flatMap(({ moves }) => moves.find((move) => move.label === label) ?? [])
      .map((move) => () => move.make(scenario.variablesFor(move.elementId, values)));
  }
  return { steps, stopped: `It has not ended after ${MOST_STEPS} steps.` };
}

async function refusalOf(action: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await action();
    return undefined;
  } catch (error) {
    if (error instanceof Rejected) return error.message;
    throw error;
  }
}

export function differenceOf(ours: string[], theirs: string[]): string | undefined {
  const onlyTheirs = [...theirs];
  const onlyOurs = ours.filter((fact) => {
    const index = onlyTheirs.indexOf(fact);
    if (index >= 0) onlyTheirs.splice(index, 1);
    return index < 0;
  });
  const lines = [
    ...onlyOurs.map((fact) => `only Countersign: ${fact}`),
    ...onlyTheirs.map((fact) => `only Flowable: ${fact}`),
  ];
  return lines.length > 0 ? lines.join('; ') : undefined;
}
