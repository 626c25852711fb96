export interface Effect {
  state: 'pending' | 'counted' | 'too-late' | 'not-counted';
  explanation: string;
}

interface Decided {
  outcome: string;
  withdrawal: { reason: string } | null;
  saga: { status: string; reason: string | null } | null;
  counted: boolean | null;
}

/** What became of a decision. Only the saga knows: it may have moved on while the decision was on its way. */
export function effectOf({ outcome, withdrawal, saga, counted }: Decided): Effect {
  const ending = saga ? ` The saga ended as ${saga.status}${saga.reason ? ` (${saga.reason})` : ''}.` : '';
  if (outcome === 'none') {
    return { state: 'not-counted', explanation: `The review ended with no decision.${ending}` };
  }
  if (counted) return { state: 'counted', explanation: `The decision counted.${ending}` };
  if (withdrawal) {
    const explanation = `The decision came too late, and changed nothing: the review had been withdrawn. ${withdrawal.reason}${ending}`;
    return { state: 'too-late', explanation };
  }
  return saga
    ? { state: 'not-counted', explanation: `The saga did not count this decision.${ending}` }
    : { state: 'pending', explanation: 'The decision was sent. The saga has not ended yet.' };
}
