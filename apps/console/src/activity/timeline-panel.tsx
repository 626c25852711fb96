import type { Timeline as SagaTimeline } from '@countersign/client';
import { Button, Stack, Text } from '@mantine/core';
import {
  IconArrowBackUp,
  IconBolt,
  IconFlag,
  IconGavel,
  IconHelp,
  IconMessage,
  IconSchema,
  IconUser,
  IconX,
  type Icon,
} from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Vote } from '../api/shapes.js';
import { formatDuration } from '../format/time.js';
import { useNames } from '../team/people.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { Timeline, TimelineEntry } from '../ui/timeline.js';
import { useActivity } from './activity.js';
import { interleave, ofProcess, ofSaga, type Happening } from './happenings.js';

const SHOWN = 25;

const OF_SAGA = new Set(['step', 'cancel', 'undo', 'end']);

const ICONS: Record<Happening['kind'], Icon> = {
  step: IconBolt,
  cancel: IconX,
  withdrawal: IconX,
  undo: IconArrowBackUp,
  end: IconFlag,
  process: IconSchema,
  person: IconUser,
  decision: IconGavel,
  note: IconMessage,
  question: IconHelp,
};

interface Props {
  instanceId: string;
  votes?: Vote[];
  aside?: ReactNode;
  saga?: UseQueryResult<SagaTimeline>;
}

/** What the process and its people did and, given a saga, its steps among them. */
export function TimelinePanel({ instanceId, votes = [], saga, aside }: Props) {
  const query = useActivity(instanceId);
  const nameOf = useNames();
  const [whole, setWhole] = useState(false);
  const happenings = interleave(
    ofSaga(saga?.data?.entries ?? []),
    query.data ? ofProcess(query.data, votes, nameOf) : [],
  );
  const hidden = whole ? 0 : Math.max(0, happenings.length - SHOWN);
  const unreachable = saga?.data?.unreachable.join(', ');
  const gap = saga?.error
    ? `The saga’s steps may be missing. ${saga.error.message}`
    : unreachable && `Steps are missing, since these did not answer: ${unreachable}.`;
  return (
    <Panel title="Timeline" aside={aside}>
      {query.data ? (
        <Stack>
          {gap && (
            <Text size="xs" c="dimmed">
              {gap}
            </Text>
          )}
          {hidden > 0 && (
            <Button variant="default" size="xs" onClick={() => setWhole(true)}>
              Show {hidden} earlier
            </Button>
          )}
          <Timeline>
            {happenings.slice(hidden).map(({ kind, title, detail, tone, at, tookMs }, index) => (
              <TimelineEntry
                key={index}
                icon={ICONS[kind]}
                tone={tone ?? (OF_SAGA.has(kind) ? 'gray' : 'blue')}
                title={title}
                aside={
                  <>
                    {tookMs !== undefined && `${formatDuration(tookMs)} · `}
                    {at && <Moment at={at} />}
                  </>
                }
              >
                {detail}
              </TimelineEntry>
            ))}
          </Timeline>
        </Stack>
      ) : (
        <Unanswered query={query} what="the timeline" />
      )}
    </Panel>
  );
}
