import { path, type Timeline } from '@countersign/client';
import { Text } from '@mantine/core';
import { Navigate, useParams } from 'react-router';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { Notice } from '../ui/notice.js';
import { Columns, Page } from '../ui/page.js';
import { Stale, UnansweredPage } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { Journal } from './journal.js';
import { FollowUpDetails, PaymentDetails } from './payment-details.js';
import { SagaActions } from './saga-actions.js';
import { Status } from './status.js';
import { Steps } from './steps.js';
import { toneOf } from './tones.js';
import { useSaga, type Saga } from './use-saga.js';

const BACK = { to: '/payments', label: 'Back to the payments' };

/** A payment, or any other saga: Temporal Web links here for all of them. */
export function PaymentPage() {
  const { id = '' } = useParams();
  const query = useSaga(id);
  const saga = query.data;
  if (!saga) {
    return <UnansweredPage title="Payment" back={BACK} query={query} what="this payment" />;
  }
  const { timeline, payment, followUp } = saga;
  if (timeline.saga === 'payment-file') return <Navigate replace to={path`/files/${id}`} />;

  const summary = (
    <>
      <Status status={timeline.status} />
      <span>{id}</span>
    </>
  );
  return (
    <Page
      key={id}
      title={labelOf(timeline.saga)}
      heading={headingOf(saga)}
      summary={summary}
      back={BACK}
      actions={<SagaActions saga={saga} />}
    >
      <Stale query={query} />
      <Standing timeline={timeline} />
      <Columns side={<Steps timeline={timeline} />}>
        {followUp && <FollowUpDetails followUp={followUp} />}
        {payment && <PaymentDetails payment={payment} linked={!!followUp} />}
        <Journal timeline={timeline} />
      </Columns>
    </Page>
  );
}

function headingOf({ timeline, payment, followUp }: Saga): string {
  if (!payment) return labelOf(timeline.saga);
  const amount = formatAmount(payment.amount);
  return followUp ? `${labelOf(followUp.kind)} of ${amount}` : `${amount} to ${payment.creditorName}`;
}

function Standing({ timeline: { status, explanation, unreachable } }: { timeline: Timeline }) {
  const { standing, waitsFor, since, nextAction } = explanation;
  return (
    <>
      <Notice tone={toneOf(status)} title={standing}>
        {waitsFor && (
          <Text inherit>
            Waits for: {waitsFor}
            {since && (
              <>
                , since <Moment at={since} />
              </>
            )}
            .
          </Text>
        )}
        {nextAction}
      </Notice>
      {unreachable.length > 0 && (
        <Notice tone="yellow" title="Some steps may be missing">
          No answer came from {unreachable.join(' or ')}.
        </Notice>
      )}
    </>
  );
}
