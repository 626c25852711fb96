import { path, type FollowUp, type FollowUpSummary, type Payment } from '@countersign/client';
import { Anchor, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { Detail, Details } from '../ui/details.js';
import { Panel } from '../ui/panel.js';
import { Moment } from '../ui/time.js';
import { Status } from './status.js';
import { useReturnReasons } from './use-return-reasons.js';

/** `linked` is for when the page is another saga's. */
export function PaymentDetails({ payment, linked }: { payment: Payment; linked: boolean }) {
  const { debtorAccount, file, scheduledFor, deadlineAt } = payment;
  return (
    <Panel title="Payment">
      <Details roomy>
        {linked && <Sequel label="CorrelationID" saga={payment} />}
        <Detail label="From">
          <To to={path`/statement?account=${debtorAccount}`}>{debtorAccount}</To>
        </Detail>
        <Detail label="To">
          {payment.creditorName}
          <Text inherit c="dimmed">
            {payment.creditorAccount}
          </Text>
        </Detail>
        <Detail label="Amount">{formatAmount(payment.amount)}</Detail>
        <Detail label="Creditor’s bank">{payment.creditorAgent}</Detail>
        <Detail label="Debtor">{payment.debtor?.name}</Detail>
        <Detail label="On behalf of">{payment.ultimateDebtor?.name}</Detail>
        <Detail label="Finally for">{payment.ultimateCreditor?.name}</Detail>
        <Detail label="End-to-end id">{payment.endToEndId}</Detail>
        <Detail label="File">
          {file && <To to={path`/files/${file.id}`}>Number {file.position} of its file</To>}
        </Detail>
        <Detail label="Scheduled for">{scheduledFor && <Moment at={scheduledFor} />}</Detail>
        <Detail label="Not to be booked after">{deadlineAt && <Moment at={deadlineAt} />}</Detail>
        {!linked && <Sequel label="Return" saga={payment.return} />}
        {!linked && <Sequel label="Release" saga={payment.release} />}
        <Detail label="Remittance text" wide>
          {payment.remittance}
        </Detail>
      </Details>
    </Panel>
  );
}

export function FollowUpDetails({ followUp }: { followUp: FollowUp }) {
  const { kind, returnReason } = followUp;
  const reason = useReturnReasons().data?.find(({ code }) => code === returnReason);
  return (
    <Panel title={labelOf(kind)}>
      <Details roomy>
        <Detail label="From">{followUp.fromAccount}</Detail>
        <Detail label="To">{followUp.toAccount}</Detail>
        <Detail label="Asked for by">{followUp.requestedBy}</Detail>
        <Detail label="Reason">{returnReason && `${returnReason} ${reason?.text ?? ''}`}</Detail>
        <Detail label="Authority">{followUp.authority}</Detail>
        <Detail label="Note" wide>
          {followUp.note}
        </Detail>
      </Details>
    </Panel>
  );
}

function Sequel({ label, saga }: { label: string; saga: FollowUpSummary | undefined }) {
  if (!saga) return null;
  return (
    <Detail label={label}>
      <Group gap="2px 8px">
        <To to={path`/payments/${saga.correlationId}`}>{saga.correlationId}</To>
        <Status status={saga.status} />
      </Group>
    </Detail>
  );
}

function To({ to, children }: { to: string; children: ReactNode }) {
  return (
    <Anchor component={Link} to={to}>
      {children}
    </Anchor>
  );
}
