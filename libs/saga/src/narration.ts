import type { Ending, ReviewResult } from './host-activities.js';
import type { StepAnswer } from './steps.js';

/** A workflow's result: the first thing that an operator sees of it in Temporal Web. */
export interface Narrated extends Ending {
  steps: string[];
}

/** One line on a call that has been answered, such as "Assess the risk: referred". */
export function narrate(summary: string, answer: unknown): string {
  return `${summary}: ${ofAny(answer)}`;
}

/** The same for many sagas, such as "Assess the risk: 998 passed; 2 referred (31 ms)". */
export function narrateMany(summary: string, answers: unknown[], ms: number): string {
  const counts = new Map<string, number>();
  for (const words of answers.map(ofAny)) counts.set(words, (counts.get(words) ?? 0) + 1);
  return `${summary}: ${[...counts].map(([words, count]) => `${count} ${words}`).join('; ')} (${ms} ms)`;
}

function ofAny(answer: unknown): string {
  return Array.isArray(answer) ? ofStep(answer[0] as StepAnswer<unknown>) : ofHost(answer);
}

function ofStep(answer: StepAnswer<unknown>): string {
  if ('refused' in answer) return `refused, ${answer.refused}`;
  if ('cancelled' in answer) return 'stopped by a cancel';
  return inWords(answer.value);
}

function ofHost(answer: unknown): string {
  if (typeof answer !== 'object' || answer === null) return inWords(answer);
  const { outcome, status, reason } = answer as Partial<ReviewResult & Ending>;
  return outcome ?? (status === undefined ? 'still open' : `${status} ${reason ?? ''}`.trim());
}

function inWords(value: unknown): string {
  if (value === undefined || value === null) return 'done';
  return typeof value === 'string' ? value : JSON.stringify(value).replace(/[{}"]/g, '');
}
