import { formatCount } from '../format/count.js';
import { formatSpan } from '../format/time.js';
import { Stat, Tiles } from '../ui/stats.js';
import { DeadLetters } from './dead-letters.js';
import { OperationsFrame } from './operations-frame.js';
import { ParkedMessages } from './parked.js';
import { SHOWN, useDeadLetters, useLastReconciliation, useParked, useStuck } from './queries.js';
import { Reconciliation } from './reconciliation.js';
import { Stuck } from './stuck.js';

const UNKNOWN = '–';

export function AttentionPage() {
  return (
    <OperationsFrame title="Operations">
      <Headlines />
      <Stuck />
      <DeadLetters />
      <ParkedMessages service="tasks" />
      <ParkedMessages service="payments" />
      <Reconciliation />
    </OperationsFrame>
  );
}

function Headlines() {
  const stuck = useStuck().data;
  const [ofTasks, ofPayments] = [useParked('tasks').data, useParked('payments').data];
  const last = useLastReconciliation().data?.last;
  const oldest = stuck?.items[0];
  const ago = (at: string) => formatSpan(Date.now() - Date.parse(at));
  return (
    <Tiles>
      <Count label="Stuck" count={stuck?.total} note={oldest && `The oldest for ${ago(oldest.since)}`} />
      <Count label="Dead letters" count={useDeadLetters().data?.total} />
      <Count
        label="Parked messages"
        count={ofTasks && ofPayments && ofTasks.length + ofPayments.length}
        known={SHOWN}
      />
      <Count
        label="Breaks"
        count={last?.breaks.length}
        known={999}
        note={last && `Reconciled ${ago(last.startedAt)} ago`}
      />
    </Tiles>
  );
}

/** Beyond `known`, the lists that it was taken from may have been cut off. */
function Count({
  label,
  count,
  known = Infinity,
  note,
}: {
  label: string;
  count: number | undefined;
  known?: number;
  note?: string;
}) {
  const value = count === undefined ? UNKNOWN : count > known ? `${known}+` : formatCount(count);
  return <Stat label={label} value={value} tone={count ? 'red' : undefined} note={note} />;
}
