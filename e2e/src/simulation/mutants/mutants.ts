/** Replaces text that occurs exactly once in a file under `libs`. */
export interface Edit {
  file: string;
  from: string;
  to: string;
}

/** The product without one of its rules. docs/simulation.md says what each takes away. */
export interface Mutant {
  name: string;
  edits: Edit[];
  /** Tried first. If it no longer catches the mutant, the search goes on from seed 1. */
  seed?: number;
  /** Another check does the same work, so no schedule is expected to catch it. */
  redundant?: true;
}

const editOf =
  (file: string) =>
  (from: string, to = ''): Edit => ({ file, from, to });

const story = editOf('payment-sagas/src/payment-story.ts');
const saga = editOf('saga/src/saga.ts');
const lifecycle = editOf('saga-host/src/lifecycle.ts');
const nextMove = editOf('saga-host/src/conversations/next-move.ts');
const runs = editOf('saga-host/src/runs/runs.ts');
const decisions = editOf('saga-host/src/seam/decisions.ts');
const incoming = editOf('cases/src/incoming.ts');
const positions = editOf('domains/position-keeping/src/position-keeping.ts');
const reservations = editOf('domains/position-keeping/src/reservations/rules.ts');
const screening = editOf('domains/screening/src/assessments.ts');

const messageId = editOf('seam/src/receiving/inbox.ts')('if (fresh) await', 'await');
const decidedState = decisions("if (conversation.state === 'decided') {", 'if (false) {');
const caseState = incoming('if (known) refuseIfDifferent(known, body.value);', 'if (false);');
const withdrawnState = decisions("if (conversation.state === 'withdrawn') return;");
const withdrawalState = incoming('if (!known?.withdrawn) await', 'await');
const endingState = incoming('if (!ended) await this.end(', 'await this.end(');
const requestState = editOf('saga-host/src/seam/requests.ts')(
  'if (known.some((row) => row.step === step)) return;',
);

export const MUTANTS: Mutant[] = [
  {
    name: 'inbox',
    seed: 1,
    edits: [messageId, decidedState, withdrawnState, requestState, caseState, withdrawalState, endingState],
  },
  { name: 'inbox-message-id', edits: [messageId], redundant: true },
  { name: 'inbox-decided', seed: 1, edits: [decidedState] },
  { name: 'inbox-withdrawn', seed: 16, edits: [withdrawnState] },
  { name: 'inbox-case', seed: 1, edits: [caseState] },
  { name: 'inbox-saga-request', seed: 2, edits: [requestState] },
  { name: 'inbox-withdrawal', seed: 5, edits: [withdrawalState] },
  { name: 'inbox-ending', seed: 1, edits: [endingState] },
  { name: 'signature', seed: 5, edits: [editOf('seam/src/messages/envelope.ts')('keys.verify(signed);')] },
  {
    name: 'counting',
    seed: 1300,
    edits: [decisions('whyNotCounted(decision, conversation, run.initiator)', 'undefined')],
  },

  {
    name: 'withdraw-on-unwind',
    seed: 1240,
    edits: [lifecycle('conversations.filter(isApproval), WITHDRAWN.unwinding', '[], WITHDRAWN.unwinding')],
  },
  {
    name: 'withdraw-on-end',
    seed: 18,
    edits: [lifecycle('conversations, WITHDRAWN.ended', '[], WITHDRAWN.ended')],
  },
  {
    name: 'refuse-later-review',
    seed: 1065,
    edits: [
      nextMove('if (run.endedAt) return WITHDRAWN.ended;'),
      nextMove('if (run.unwinding) return WITHDRAWN.unwinding;'),
    ],
  },
  { name: 'round-in-key', seed: 9, edits: [screening('(earlier) => earlier.round === round', '() => true')] },
  {
    name: 'tombstone-reservation',
    seed: 1221,
    edits: [reservations('if (!reservation.releasedAt) books', 'if (isHeld(reservation)) books')],
  },
  {
    name: 'tombstone-limit',
    seed: 24,
    edits: [editOf('domains/risk/src/assessments.ts')('if (!recorded?.givenBackAt)', 'if (recorded)')],
  },
  { name: 'tombstone-screening', seed: 18, edits: [screening('if (assessment.closedAt) return undone;')] },
  {
    name: 'tombstone-journal',
    seed: 26,
    edits: [
      editOf('domains/general-ledger/src/journal.ts')(
        'if (isUndone) return',
        'if (isUndone || !recorded) return',
      ),
    ],
  },
  {
    name: 'tombstone-booking',
    seed: 104,
    edits: [
      reservations('reservation.barredAt ?? reservation.releasedAt', 'reservation.releasedAt'),
      // Or a constraint of the table would stop it.
      reservations(
        'creditAccount, bookedAt: books.now',
        'creditAccount, bookedAt: books.now, barredAt: null',
      ),
    ],
  },
  {
    // A hold lapses after a day, which the domain notices when it is next called.
    name: 'no-expiry',
    seed: 1219,
    edits: [
      positions('const apply = inLanes(', 'const since = new Map(); const apply = inLanes('),
      positions(
        '(commands) => db.contendedTransaction((tx) => applyCommands(tx, commands, clock)),',
        `(commands) => db.contendedTransaction(async (tx) => {
          for (const { correlationId } of commands) if (!since.has(correlationId)) since.set(correlationId, clock());
          for (const [correlationId, at] of since)
            if (clock() - at > 86_400_000) await applyCommands(tx, [{ kind: 'release', correlationId }], clock);
          return applyCommands(tx, commands, clock);
        }),`,
      ),
    ],
  },
  {
    name: 'decision-beats-deadline',
    seed: 1107,
    edits: [
      nextMove(
        'if (latest?.outcome && (',
        "if (latest?.outcome && !(kind === 'approval' && now >= latest.dueAt) && (",
      ),
    ],
  },
  {
    name: 'decision-beats-outage',
    seed: 21,
    edits: [lifecycle('(run.hasConversations || run.endedAt)', 'run.endedAt')],
  },
  {
    name: 'review-hit-on-unwind',
    seed: 22,
    edits: [story('const round of roundsWithAHit', 'const round of []')],
  },
  {
    name: 'block-on-unwind',
    seed: 11,
    edits: [
      story(
        "if (outcome === 'block') return block(saga);\n    if (outcome === 'reject')",
        "if (outcome !== 'approve')",
      ),
    ],
  },
  {
    name: 'already-booked',
    seed: 144,
    edits: [
      story(
        "if (bar !== 'barred') return bar.bookedTo === 'blocked-funds' ? BLOCKED : SETTLED;",
        "if (bar !== 'barred') return ending;",
      ),
    ],
  },
  {
    name: 'booked-account',
    edits: [story("bar.bookedTo === 'blocked-funds' ? BLOCKED : SETTLED", 'SETTLED')],
    redundant: true,
  },
  {
    // A run undoes the steps that it has tried, even those that seemed to fail, but no others.
    name: 'undo-everything',
    seed: 26,
    edits: [
      saga('private heedCancel = true;', 'private heedCancel = true; tried = new Set();'),
      saga('const patience = this.patient', 'this.tried.add(name); const patience = this.patient'),
      story(
        "await saga.insist('reverseJournalEntry'",
        "if (saga.tried.has('postJournalEntry')) await saga.insist('reverseJournalEntry'",
      ),
      story(
        "await saga.insist('giveBackLimit'",
        "if (saga.tried.has('assessRisk')) await saga.insist('giveBackLimit'",
      ),
    ],
  },
  {
    name: 'row-remembers',
    seed: 1,
    edits: [
      runs(
        'ON CONFLICT DO NOTHING',
        "ON CONFLICT (correlation_id) DO UPDATE SET status = 'processing', ended_at = NULL WHERE run.ended_at IS NOT NULL",
      ),
    ],
  },
  {
    name: 'final-status-once',
    seed: 1,
    edits: [runs('WHERE correlation_id = ANY ($1) AND ended_at IS NULL', 'WHERE correlation_id = ANY ($1)')],
  },
  {
    name: 'screen-after-hit',
    seed: 1225,
    edits: [
      story('} else if (awaitsApproval) {', 'if (!awaitsApproval) break; } else if (awaitsApproval) {'),
    ],
  },
  { name: 'screen-after-referral', seed: 9, edits: [story('awaitsApproval = false;', 'break;')] },
  { name: 'only-new-matches', seed: 5, edits: [screening('!seen.has(identityOf(match))', 'true')] },

  {
    name: 'sweeper',
    seed: 4,
    edits: [editOf('saga-host/src/sweeper.ts')('if (!run || run.endedAt) continue;', 'continue;')],
  },
  {
    name: 'counted-steps',
    seed: 1,
    edits: [editOf('saga-host/src/conversations/conversations.ts')("outcome && outcome !== 'none'", 'false')],
  },
  { name: 'credit', seed: 1, edits: [reservations('move(books, creditAccount, { booked: amountMinor });')] },
];
