import type { timelines } from '@countersign/contracts';
import type { Conversation, Run } from '@countersign/saga-host';
import { DateTime } from 'luxon';
import { RELEASE, RETURN, stands, type FollowUp } from '../follow-ups/follow-up.js';
import { PAYMENT } from '../orders/payment-saga.js';
import { reasonInWords } from '../reasons.js';
import type { Entry } from './entries.js';
import { nextStep } from './next-step.js';
import { STEPS, isStep, movesMoney, stepUnderRepair, titleOfReview, titleOfStep } from './steps.js';

export type Explanation = timelines.Explanation;

export interface Situation {
  run: Run;
  followUps: Run<FollowUp>[];
  /** What only the bank's own people may know. */
  inside: { entries: Entry[]; conversations: Conversation[]; unreachable: string[] } | undefined;
  /** An operator has paused processing. */
  paused: boolean;
  now: Date;
  retryTailMs: number;
  timeZone: string;
}

const NOT_AGAIN = 'Do not send it again under another CorrelationID: both could be paid.';

/** Where a saga stands, what it waits for, and what can safely be done. */
export function explain(situation: Situation): Explanation {
  const { run, inside } = situation;
  if (run.endedAt) return explainEnding(situation);
  // A saga whose review was withdrawn stays in_review while it unwinds.
  const undoing = run.unwinding && inside && !inside.conversations.some(waitsForPeople);
  const open =
    run.status === 'in_review' && !undoing ? explainReview(situation) : explainProcessing(situation);
  const cancel = run.cancelRequested ? ' A cancel has been asked for.' : '';
  return { since: run.statusAt, ...open, standing: open.standing + cancel };
}

function explainEnding({ run, followUps, inside }: Situation): Explanation {
  const { saga, status, reason, retryable } = run;
  if (!stands(run)) {
    const why = status === 'cancelled' ? '' : ` ${reasonInWords(saga, reason) ?? ''}`.trimEnd();
    const left = saga === RELEASE ? 'It freed none of the blocked funds' : 'No money moved, and none is held';
    const undone = movesMoney(run) ? ` ${left}.` : '';
    return {
      standing: `It was ${status}${reason ? ` (${reason})` : ''}.${why}${undone}`,
      nextAction: retryable
        ? 'Send it again under a new CorrelationID.'
        : 'Nothing is left to do. This CorrelationID always gets this answer, so another attempt needs a new one.',
    };
  }

  const later = followUps.filter(stands);
  const sequel = later
    .map((next) => ` Its ${next.saga}, ${next.correlationId}, is ${inWords(next.status)}.`)
    .join('');
  const released = later.some((each) => each.saga === RELEASE && each.endedAt);
  const moved =
    status === 'blocked' && !released
      ? 'Its funds are frozen in the blocked-funds account.'
      : `It ${status === 'blocked' ? 'was' : 'is'} ${status}.`;
  const standing = moved + sequel;
  const unfinished = later.find(({ endedAt }) => !endedAt);
  if (unfinished)
    return { standing, nextAction: `Follow its ${unfinished.saga}, ${unfinished.correlationId}.` };

  const frozen =
    [run, ...later].some((each) => each.status === 'blocked') && !later.some((each) => each.saga === RELEASE);
  if (frozen && !inside)
    return { standing, nextAction: 'Ask the bank. Sending it again does not free the funds.' };
  if (frozen) {
    const whose = saga === RETURN ? "its payment's" : 'their';
    return {
      standing,
      nextAction: `Nothing, without a licence or a delisting. With one, ask for ${whose} release.`,
    };
  }
  const returnable = inside && saga === PAYMENT && later.length === 0;
  return {
    standing,
    nextAction: `Nothing is left to do.${returnable ? ' To send it back, ask for its return.' : ''}`,
  };
}

function explainReview({ run, inside, now, timeZone }: Situation): Explanation {
  if (!inside) {
    const nextAction = `Wait${run.cancelRequested ? '' : ', or ask to cancel it'}. ${NOT_AGAIN}`;
    return { standing: 'It is in review.', waitsFor: "The bank's decision", nextAction };
  }
  const open = inside.conversations.find(waitsForPeople);
  if (!open) {
    return {
      standing: 'It is between two reviews, or about to unwind.',
      waitsFor: 'Its workflow',
      nextAction: 'Wait.',
    };
  }
  const { topic, terms, dueAt, openedAt } = open;
  const people = terms.people === 1 ? 'one person' : `${terms.people} different people`;
  const due = DateTime.fromJSDate(dueAt, { zone: timeZone })
    .setLocale('en-GB')
    .toFormat('d MMM yyyy, HH:mm ZZZZ');
  const late =
    run.deadlineAt && now > run.deadlineAt
      ? ' Its deadline has passed, so it can be blocked or rejected, but not paid.'
      : '';
  return {
    standing: `It is in review${movesMoney(run) ? ', and its funds are reserved' : ''}.${late}`,
    waitsFor: `${titleOfReview(topic)}, by ${people} other than ${run.initiator}`,
    since: openedAt,
    nextAction:
      terms.kind === 'binding'
        ? `Decide its case, due ${due}. Nothing else frees the funds: a cancel is only noted.`
        : `Decide its case by ${due}, or it is rejected. A cancel withdraws the case.`,
  };
}

function explainProcessing({ run, inside, paused, now, retryTailMs, timeZone }: Situation): Explanation {
  const { startAt, inChunk, batchId, unwinding } = run;
  if (inChunk && startAt && startAt > now) {
    return {
      standing: `It is scheduled, in the file ${batchId ?? ''}. No funds are reserved yet.`,
      waitsFor: `Its execution date, ${DateTime.fromJSDate(startAt, { zone: timeZone }).toISODate() ?? ''}`,
      nextAction: `Wait, or cancel it before then. ${NOT_AGAIN}`,
    };
  }
  const overdue = !inChunk && now.getTime() - run.statusAt.getTime() > retryTailMs;
  const pace = overdue ? 'It is taking longer than it should.' : 'It is being processed.';
  const wait = run.saga === PAYMENT ? `Wait. ${NOT_AGAIN}` : 'Wait.';
  if (paused && inside && !unwinding)
    return { standing: 'Processing is paused.', waitsFor: 'An operator to resume it', nextAction: wait };
  if (inChunk && !inside?.entries.some(({ kind }) => kind === 'step'))
    return {
      standing: pace,
      waitsFor: `The file ${batchId ?? ''}, which is paid a chunk at a time`,
      nextAction: wait,
    };
  if (!inside) return { standing: pace, waitsFor: "The bank's systems", nextAction: wait };

  const repair = inside.conversations.findLast(
    ({ state, terms }) => state === 'open' && terms.kind === 'notice',
  );
  const step = nextStep(run, inside.entries, inside.unreachable) ?? stepUnderRepair(repair?.topic ?? '');
  const server = step !== undefined && isStep(step) && movesMoney(run) ? STEPS[step].domain : undefined;
  const down = inside.unreachable.join(' and ');
  const culprit = down || (server ?? 'its worker');
  return {
    standing:
      unwinding && movesMoney(run)
        ? `It is being undone (${unwinding.reason ?? unwinding.status}). ${overdue ? pace : ''}`.trim()
        : pace,
    waitsFor:
      step === undefined ? down || 'Its next step' : `${titleOfStep(step)}${server ? `, in ${server}` : ''}`,
    nextAction:
      overdue || repair
        ? `See to ${culprit}; Temporal Web shows the last error. The saga then goes on by itself, so change no record by hand.`
        : wait,
  };
}

function waitsForPeople({ state, terms }: Conversation): boolean {
  return state === 'open' && terms.kind !== 'notice';
}

function inWords(status: string): string {
  return status.replace('_', ' ');
}
