import { path } from '@countersign/client';
import { Anchor, Badge, Group, Stack, Text } from '@mantine/core';
import { Link } from 'react-router';
import type { Case } from '../api/shapes.js';
import { readFacts } from '../facts/facts.js';
import { formatAmount } from '../format/amount.js';
import { formatTotal } from '../format/count.js';
import { labelOf } from '../format/words.js';
import { useNames } from '../team/people.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { useEarlierCases, useOtherCases } from './case-queries.js';
import { describeDecision } from './outcome.js';

export function OtherCases({ review }: { review: Case }) {
  const cases = useOtherCases(review);
  if (cases.length === 0) return null;
  return (
    <Panel title="Other reviews of this payment">
      <Cases cases={cases} />
    </Panel>
  );
}

export function EarlierDecisions({ review }: { review: Case }) {
  const query = useEarlierCases(review);
  const earlier = query.data;
  const count = earlier && earlier.total > earlier.data.length && (
    <Text size="xs" c="dimmed">
      The latest {earlier.data.length} of {formatTotal(earlier)}
    </Text>
  );
  return (
    <Panel title="Earlier decisions on this party" aside={count}>
      {!earlier ? (
        <Unanswered query={query} what="the earlier decisions" />
      ) : earlier.total > 0 ? (
        <Cases cases={earlier.data} />
      ) : (
        <Text size="sm" c="dimmed">
          No other payment with this name or account has been decided.
        </Text>
      )}
    </Panel>
  );
}

function Cases({ cases }: { cases: Case[] }) {
  return (
    <Stack>
      {cases.map((other) => (
        <OneCase key={other.processInstanceId} other={other} />
      ))}
    </Stack>
  );
}

function OneCase({ other }: { other: Case }) {
  const nameOf = useNames();
  const { payment, cause = other.model } = readFacts(other.facts);
  const { label, tone } = describeDecision(other.outcome ?? other.state);
  const isVoid = other.effect?.state === 'too-late' || other.effect?.state === 'not-counted';
  return (
    <Stack component="article" gap={4}>
      <Group gap="2px 8px">
        <Badge color={isVoid ? 'gray' : tone}>{isVoid ? `${label}, not counted` : label}</Badge>
        <Anchor component={Link} to={path`/cases/${other.processInstanceId}`} fw={550}>
          {payment ? `${formatAmount(payment.amount)} to ${payment.creditorName}` : other.businessKey}
        </Anchor>
        <Text size="xs" c="dimmed" ml="auto">
          {labelOf(cause)} · <Moment at={other.endedAt ?? other.createdAt} />
        </Text>
      </Group>
      {other.votes.map(({ taskId, subject, decision, reason }) => (
        <Text key={taskId} size="sm" c="dimmed" lineClamp={2}>
          {nameOf(subject)}
          {decision !== other.outcome && ` (${decision})`}: <bdi>{reason}</bdi>
        </Text>
      ))}
    </Stack>
  );
}
