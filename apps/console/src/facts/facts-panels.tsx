import { Text } from '@mantine/core';
import { labelOf } from '../format/words.js';
import { useNames } from '../team/people.js';
import { Detail, Details } from '../ui/details.js';
import { Panel } from '../ui/panel.js';
import type { Facts, FollowUp } from './facts.js';
import { Matches } from './matches.js';
import { PaymentPanel } from './payment-panel.js';
import { Values } from './values.js';

interface Props {
  facts: Facts;
  /** Those of the saga that asked, if one did. */
  initiator?: string | null;
  correlationId?: string;
}

/** Why a person was asked comes first. Whatever has no panel of its own is listed last. */
export function FactsPanels({ facts, initiator, correlationId }: Props) {
  const { matches = [], referral, payment, followUp } = facts;
  // The page's heading has it.
  const others = facts.others.filter(([name]) => name !== 'correlationId');
  const version = referral?.rulesVersion !== undefined && (
    <Text size="xs" c="dimmed">
      Version {referral.rulesVersion} of the rules
    </Text>
  );
  return (
    <>
      {followUp && <Request followUp={followUp} />}
      {matches.length > 0 && <Matches matches={matches} />}
      {referral && (
        <Panel title="Risk rule" aside={version}>
          <Text fw={600}>{labelOf(referral.rule)}</Text>
          <Text size="sm">{referral.explanation}</Text>
        </Panel>
      )}
      {payment && (
        <PaymentPanel
          payment={payment}
          sender={followUp ? undefined : initiator}
          correlationId={followUp?.payment ?? correlationId}
        />
      )}
      {others.length > 0 && (
        <Panel title="Details">
          <Values entries={others} />
        </Panel>
      )}
    </>
  );
}

function Request({ followUp }: { followUp: FollowUp }) {
  const { kind, requestedBy, reasonCode, reasonText, authority, fromAccount, toAccount, note } = followUp;
  const nameOf = useNames();
  return (
    <Panel title={`Request to ${kind}`}>
      <Details roomy>
        <Detail label="Asked by">{nameOf(requestedBy)}</Detail>
        <Detail label="Reason">{[reasonCode, reasonText].filter(Boolean).join(' ')}</Detail>
        <Detail label="Authority">{authority}</Detail>
        <Detail label="Takes the funds from">{fromAccount}</Detail>
        <Detail label="Puts them into">{toAccount}</Detail>
        <Detail label="Note" wide>
          {note}
        </Detail>
      </Details>
    </Panel>
  );
}
