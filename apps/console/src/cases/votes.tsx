import { Badge, Stack, Text } from '@mantine/core';
import { Signed } from '../activity/signed.js';
import type { Case, Vote } from '../api/shapes.js';
import { labelOf } from '../format/words.js';
import { Panel } from '../ui/panel.js';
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

function OneVote({ vote: { subject, at, decision, reason, taskName, ticked } }: { vote: Vote }) {
  const badge = <Badge color={describeDecision(decision).tone}>{labelOf(decision)}</Badge>;
  return (
    <Signed by={subject} at={at} badge={badge}>
      <div dir="auto">{reason}</div>
      <Text size="xs" c="dimmed">
        {[taskName, ...ticked.map((box) => `Ticked “${labelOf(box)}”`)].filter(Boolean).join(' · ')}
      </Text>
    </Signed>
  );
}
