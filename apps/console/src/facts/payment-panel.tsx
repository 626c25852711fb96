import { path } from '@countersign/client';
import { Anchor, Text } from '@mantine/core';
import { Link } from 'react-router';
import { formatAmount } from '../format/amount.js';
import { Detail, Details } from '../ui/details.js';
import { Panel } from '../ui/panel.js';
import type { Party, PaymentFacts } from './facts.js';
import { isLong } from './values.js';

interface Props {
  payment: PaymentFacts;
  sender: string | null | undefined;
  correlationId: string | undefined;
}

export function PaymentPanel({ payment, sender, correlationId }: Props) {
  const { debtor, ultimateDebtor, ultimateCreditor } = payment;
  const link = correlationId && (
    <Anchor component={Link} to={path`/payments/${correlationId}`} fz="xs" fw={550}>
      Open the payment
    </Anchor>
  );
  return (
    <Panel title="Payment" aside={link}>
      <Details roomy>
        <Detail label="From">
          <PartyLines party={{ ...debtor, name: payment.debtorName }} account={payment.debtorAccount} />
        </Detail>
        <Detail label="To">
          <PartyLines
            party={{ ...payment.creditorDetails, name: payment.creditorName }}
            account={payment.creditorAccount}
          />
        </Detail>
        <Detail label="Amount">
          <Text span inherit fw={550}>
            {formatAmount(payment.amount)}
          </Text>
        </Detail>
        <Detail label="Debtor, as the sender named them">
          {debtor?.name !== payment.debtorName ? debtor?.name : null}
        </Detail>
        <Detail label="On behalf of">{ultimateDebtor && <PartyLines party={ultimateDebtor} />}</Detail>
        <Detail label="Finally for">{ultimateCreditor && <PartyLines party={ultimateCreditor} />}</Detail>
        <Detail label="Sent by">{sender}</Detail>
        <Detail label="Creditor’s bank">{payment.creditorAgent}</Detail>
        <Detail label="End-to-end id">{payment.endToEndId}</Detail>
        <Detail label="Remittance text" wide={isLong(payment.remittance)}>
          {payment.remittance}
        </Detail>
        <Detail label="Other text" wide>
          {payment.otherText}
        </Detail>
      </Details>
    </Panel>
  );
}

function PartyLines({
  party: { name, address, birthDate, identifiers },
  account,
}: {
  party: Party;
  account?: string;
}) {
  return (
    <>
      <Text inherit fw={550}>
        <bdi>{name}</bdi>
      </Text>
      <Text inherit c="dimmed">
        {[account, address, birthDate && `Born ${birthDate}`, ...(identifiers ?? [])]
          .filter(Boolean)
          .join('\n')}
      </Text>
    </>
  );
}
