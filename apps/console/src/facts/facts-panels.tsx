import { Text } from '@mantine/core';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { Detail, Details } from '../ui/details.js';
import { Panel } from '../ui/panel.js';
import { Moment } from '../ui/time.js';
import { asAmount, asMoment, type Facts, type PaymentFacts } from './facts.js';
import { Matches } from './matches.js';

const WIDE_FROM_CHARACTERS = 60;

/** Why a person was asked comes first. Whatever has no panel of its own is listed last. */
export function FactsPanels({ facts, initiator }: { facts: Facts; initiator?: string | null }) {
  const { matches = [], referral, payment } = facts;
  // The page's heading has it.
  const others = facts.others.filter(([name]) => name !== 'correlationId');
  return (
    <>
      {matches.length > 0 && <Matches matches={matches} />}
      {referral && (
        <Panel title="Risk rule">
          <Text fw={600}>{labelOf(referral.rule)}</Text>
          <Text size="sm">{referral.explanation}</Text>
        </Panel>
      )}
      {payment && <Payment payment={payment} initiator={initiator} />}
      {others.length > 0 && (
        <Panel title="Details">
          <Values entries={others} />
        </Panel>
      )}
    </>
  );
}

function Payment({ payment, initiator }: { payment: PaymentFacts; initiator?: string | null }) {
  return (
    <Panel title="Payment">
      <Details>
        <Detail label="From">
          <Party name={payment.debtorName} account={payment.debtorAccount} />
        </Detail>
        <Detail label="To">
          <Party name={payment.creditorName} account={payment.creditorAccount} />
        </Detail>
        <Detail label="Amount">
          <Text span inherit fw={550}>
            {formatAmount(payment.amount)}
          </Text>
        </Detail>
        <Detail label="Sent by">{initiator}</Detail>
        <Detail label="Creditor’s bank">{payment.creditorAgent}</Detail>
        <Detail label="Remittance text" wide={(payment.remittance?.length ?? 0) > WIDE_FROM_CHARACTERS}>
          {payment.remittance}
        </Detail>
      </Details>
    </Panel>
  );
}

function Party({ name, account }: { name?: string | null; account: string }) {
  return (
    <>
      <Text inherit fw={550}>
        {name}
      </Text>
      <Text inherit c="dimmed">
        {account}
      </Text>
    </>
  );
}

function Values({ entries }: { entries: [string, unknown][] }) {
  return (
    <Details>
      {entries.map(([name, value]) => (
        <Detail
          key={name}
          label={labelOf(name)}
          wide={JSON.stringify(value ?? '').length > WIDE_FROM_CHARACTERS}
        >
          <Value value={value} />
        </Detail>
      ))}
    </Details>
  );
}

function Value({ value }: { value: unknown }) {
  const amount = asAmount(value);
  const moment = asMoment(value);
  if (amount) return formatAmount(amount);
  if (moment) return <Moment at={moment} />;
  if (value === null || value === undefined || value === '') return '–';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}
