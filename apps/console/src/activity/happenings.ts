import type { TimelineEntry } from '@countersign/client';
import type { Vote } from '../api/shapes.js';
import { describeDecision } from '../cases/outcome.js';
import type { Tone } from '../ui/notice.js';
import type { InstanceActivity, InstanceEvent } from './activity.js';

/** One line of a timeline. */
export interface Happening {
  kind:
    | 'step'
    | 'cancel'
    | 'undo'
    | 'end'
    | 'withdrawal'
    | 'process'
    | 'person'
    | 'decision'
    | 'note'
    | 'question';
  title: string;
  detail?: string | undefined;
  tone?: Tone | undefined;
  at?: string | undefined;
  tookMs?: number | undefined;
}

type NameOf = (subject: string) => string;

const TONES: Partial<Record<string, Tone>> = {
  hit: 'red',
  refused: 'red',
  blocked: 'red',
  referred: 'yellow',
  rejected: 'yellow',
  settled: 'green',
};

/**
 * Each list keeps its own order, whatever the two services' clocks say. The saga does not record when it was asked to
 * cancel, so that goes before the withdrawal that it caused, or else as late as it can.
 */
export function interleave(saga: Happening[], process: Happening[]): Happening[] {
  const rest = [...process];
  const merged = saga.flatMap((happening) => {
    const later = rest.findIndex(({ kind, at }) =>
      happening.kind === 'cancel' ? kind === 'withdrawal' : timeOf(at) >= timeOf(happening.at),
    );
    return [...rest.splice(0, later < 0 ? rest.length : later), happening];
  });
  return [...merged, ...rest];
}

export function ofSaga(entries: TimelineEntry[]): Happening[] {
  return entries.map(({ kind, title, outcome, detail, at, tookMs }) => {
    // A review's entry stands where it opened, so it does not say how it ended.
    if (kind === 'review') return { kind: 'step', title: `${title} requested`, at };
    return {
      kind: kind === 'undo' || kind === 'cancel' ? kind : kind === 'ended' ? 'end' : 'step',
      title: outcome === 'done' ? title : `${title}: ${outcome}`,
      detail,
      tookMs,
      tone: TONES[outcome],
      at,
    };
  });
}

export function ofProcess(
  { events, notes, questions }: InstanceActivity,
  votes: Vote[],
  nameOf: NameOf,
): Happening[] {
  const happenings: Happening[] = events.map((event) => ofEvent(event, votes, nameOf));
  for (const { author, kind, name, at } of notes) {
    const did = kind === 'comment' ? 'commented' : `attached ${name ?? 'a file'}`;
    happenings.push({ kind: 'note', title: `${nameOf(author)} ${did}`, at });
  }
  for (const { askedBy, askedAt, group, state, closedBy, closedAt } of questions) {
    const title = `${nameOf(askedBy)} asked ${group ?? 'the sender'} for information`;
    happenings.push({ kind: 'question', title, at: askedAt });
    if (!closedBy || !closedAt) continue;
    const did = state === 'answered' ? 'answered' : 'withdrew the question';
    happenings.push({ kind: 'question', title: `${nameOf(closedBy)} ${did}`, at: closedAt });
  }
  return happenings.sort((one, other) => timeOf(one.at) - timeOf(other.at));
}

function ofEvent(event: InstanceEvent, votes: Vote[], nameOf: NameOf): Happening {
  const { type, at, actor, assignee } = event;
  const task = `“${event.taskName ?? 'a task'}”`;
  const vote = type === 'task-completed' && votes.find(({ taskId }) => taskId === event.taskId);
  if (vote) {
    const { label, tone } = describeDecision(vote.decision);
    return { kind: 'decision', title: `${nameOf(vote.subject)} ${label.toLowerCase()} in ${task}`, tone, at };
  }
  const detail = event.reason ?? undefined;
  if (type === 'task-created') return { kind: 'process', title: `${task} opened`, at };
  if (type === 'task-cancelled') return { kind: 'process', title: `${task} closed undone`, at };
  if (type === 'withdrawn') return { kind: 'withdrawal', title: 'The saga withdrew the review', at };
  const gave = assignee ? `gave ${task} to ${nameOf(assignee)}` : `offered ${task} to its group again`;
  const did: Partial<Record<string, string>> = {
    'task-claimed': assignee === actor ? `took ${task}` : gave,
    'task-assigned': gave,
    'task-unclaimed': `gave ${task} back`,
    'task-delegated': `delegated ${task} to ${nameOf(assignee ?? '')}`,
    'task-resolved': `handed ${task} back`,
    'task-updated': `changed ${task}`,
    'task-completed': `completed ${task}`,
  };
  const who = actor && nameOf(actor);
  return did[type]
    ? { kind: 'person', title: `${who ?? 'Somebody'} ${did[type]}`, at }
    : { kind: 'process', title: `Process ${type}${who && type !== 'ended' ? ` by ${who}` : ''}`, detail, at };
}

const timeOf = (at: string | undefined) => (at ? Date.parse(at) : 0);
