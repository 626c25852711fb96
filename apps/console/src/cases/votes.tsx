import { path } from '@countersign/client';
import { Anchor, Badge, Group, Stack, Text } from '@mantine/core';
import { Link } from 'react-router';
import type { Case, Vote } from '../api/shapes.js';
import { labelOf } from '../format/words.js';
import { Panel } from '../ui/panel.js';
import { Moment } from '../ui/time.js';
import { describeDecision } from './outcome.js';

export function Votes({ review: { votes, requiredPeople } }: { review: Case }) {
  const rule = (
    <Text size="xs" c="dimmed">
      {requiredPeople > 1 ? `${requiredPeople} different people must agree` : 'One person decides'}
    </Text>
  );
  return (
    <Panel title="Decisions" aside={rule}>
      <Stack gap="lg">
        {votes.map((vote) => (
          <OneVote key={vote.taskId} vote={vote} />
        ))}
        {votes.length === 0 && (
          <Text size="sm" c="dimmed">
            Nobody has given a decision.
          </Text>
        )}
      </Stack>
    </Panel>
  );
}

function OneVote({ vote }: { vote: Vote }) {
  return (
    <Stack component="article" gap={6}>
      <Group gap="2px 8px">
        <Badge color={describeDecision(vote.decision).tone}>{labelOf(vote.decision)}</Badge>
        <Text size="sm" fw={600}>
          {vote.subject}
        </Text>
        <Text size="xs" c="dimmed" ml="auto">
          {vote.taskName && `${vote.taskName} · `}
          <Moment at={vote.at} />
        </Text>
      </Group>
      <Text size="sm" style={{ whiteSpace: 'pre-wrap' }}>
        {vote.reason}
      </Text>
    </Stack>
  );
}

export function OtherCases({ cases }: { cases: Case[] }) {
  if (cases.length === 0) return null;
  return (
    <Panel title="Related cases">
      <Stack gap="xs">
        {cases.map((other) => {
          const { label, tone } = describeDecision(other.outcome ?? other.state);
          return (
            <Group key={other.processInstanceId} gap="xs">
              <Anchor component={Link} to={path`/cases/${other.processInstanceId}`}>
                {labelOf(other.model)}
              </Anchor>
              <Badge color={tone}>{label}</Badge>
              <Text size="xs" c="dimmed" ml="auto">
                <Moment at={other.createdAt} />
              </Text>
            </Group>
          );
        })}
      </Stack>
    </Panel>
  );
}
