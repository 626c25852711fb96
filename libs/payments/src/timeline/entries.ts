import type { timelines } from '@countersign/contracts';
import type { Conversation, Run } from '@countersign/saga-host';
import { REASONS, reasonInWords } from '../reasons.js';
import type { Records } from '../reconciliation/records.js';
import { STEPS, titleOfReview, type StepName } from './steps.js';

export type Entry = timelines.TimelineEntry;

/** In the order in which they happened. One with no time stays after the entry that it follows in the story. */
export function entriesOf(run: Run, records: Records, conversations: Conversation[]): Entry[] {
  const { status, reason, endedAt } = run;
  const cancel = { kind: 'cancel', name: 'cancel', title: 'Cancel', outcome: 'requested' };
  const between = inOrderOfTime([
    ...checksOf(records),
    ...conversations.map(reviewEntry),
    ...movementOf(records),
    ...(run.cancelRequested ? [cancel] : []),
    ...undosOf(records),
  ]);
  const ended = {
    kind: 'ended',
    name: 'ended',
    title: 'Ended',
    outcome: status,
    detail: inWords(reason, reasonInWords(run.saga, reason)),
  };
  return [acceptedEntry(run), ...timed(between, run), ...(endedAt ? [{ ...ended, at: endedAt }] : [])];
}

function acceptedEntry({ initiator, batchId, batchPosition, createdAt }: Run): Entry {
  const file = batchId === null ? '' : `, as number ${batchPosition ?? 0} of the file ${batchId}`;
  const detail = `From ${initiator}${file}`;
  return { kind: 'accepted', name: 'accepted', title: 'Accepted', outcome: 'done', detail, at: createdAt };
}

function* checksOf({ reservation, risk, screening }: Records): Generator<Entry> {
  if (reservation?.debtorAccount) yield step('reserveFunds', reservation.reservedAt, reservation.refusalCode);
  if (risk && (risk.assessedAt ?? risk.rulesVersion > 0)) {
    const outcome = risk.refusalCode ? 'refused' : risk.referred ? 'referred' : 'passed';
    yield { ...step('assessRisk', risk.assessedAt), outcome, detail: risk.explanation || undefined };
  }
  for (const { round, matches, screenedAt } of screening?.rounds ?? []) {
    const names = [...new Set(matches.map(({ entryName }) => entryName))];
    yield {
      ...step('screenParties', screenedAt),
      ...(round > 1 && { title: `Screen again, round ${round}` }),
      outcome: names.length > 0 ? 'hit' : 'clear',
      detail: names.length > 0 ? `Matches ${names.join('; ')}` : undefined,
    };
  }
}

function* movementOf({ reservation, journal }: Records): Generator<Entry> {
  if (journal?.posting.length) yield step('postJournalEntry', journal.postedAt);
  if (reservation?.bookedTo)
    yield { ...step('bookFunds', reservation.bookedAt), detail: `To ${reservation.bookedTo}` };
  if (reservation?.bookingRefusalCode)
    yield step('bookFunds', reservation.bookedAt, reservation.bookingRefusalCode);
}

function* undosOf({ reservation, risk, screening, journal }: Records): Generator<Entry> {
  const undo = (name: StepName, at: Date | undefined, hadEffect = true): Entry => ({
    ...step(name, at),
    kind: 'undo',
    detail: hadEffect ? undefined : 'There was nothing to undo',
  });
  if (screening?.closedAt) yield undo('closeScreening', screening.closedAt);
  if (reservation?.barredAt) yield undo('barBooking', reservation.barredAt);
  if (journal && (journal.reversedAt ?? journal.reversal.length > 0))
    yield undo('reverseJournalEntry', journal.reversedAt, journal.reversal.length > 0);
  if (risk?.givenBackAt)
    yield undo('giveBackLimit', risk.givenBackAt, !!risk.assessedAt && !risk.refusalCode);
  if (reservation?.releasedAt)
    yield undo(
      'releaseFunds',
      reservation.releasedAt,
      !!reservation.debtorAccount && !reservation.refusalCode,
    );
}

function step(name: StepName, at: Date | undefined, refusal?: string): Entry {
  const outcome = refusal ? 'refused' : 'done';
  return { kind: 'step', name, title: STEPS[name].title, outcome, detail: inWords(refusal), at };
}

function reviewEntry({
  step: name,
  topic,
  state,
  outcome,
  decision,
  openedAt,
  closedAt,
}: Conversation): Entry {
  return {
    kind: 'review',
    name,
    title: titleOfReview(topic),
    outcome: outcome ?? state,
    detail:
      decision?.votes.map(({ subject, decision: vote }) => `${subject}: ${vote}`).join(', ') || undefined,
    at: openedAt,
    tookMs: closedAt ? closedAt.getTime() - openedAt.getTime() : undefined,
  };
}

function inWords(code: string | null | undefined, words = REASONS[code ?? '']): string | undefined {
  return code ? [code, words].filter(Boolean).join(': ') : undefined;
}

function inOrderOfTime(entries: Entry[]): Entry[] {
  let latest = 0;
  const placed = entries.map((entry) => {
    latest = Math.max(latest, entry.at?.getTime() ?? 0);
    return { entry, place: entry.at?.getTime() ?? latest };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ entry }) => entry);
}

/** A domain records only when it answered, so a step is taken to begin when whatever came before it ended. */
function timed(entries: Entry[], { createdAt, startAt }: Run): Entry[] {
  let since: number | undefined = Math.max(createdAt.getTime(), startAt?.getTime() ?? 0);
  return entries.map((entry) => {
    const [began, at] = [since, entry.at?.getTime()];
    if (entry.kind === 'cancel' || entry.name.startsWith('repair:')) return entry;
    since = at === undefined ? undefined : at + (entry.tookMs ?? 0);
    if (entry.kind === 'review' || began === undefined || at === undefined) return entry;
    // Each domain has a clock of its own.
    return { ...entry, tookMs: Math.max(0, at - began) };
  });
}
