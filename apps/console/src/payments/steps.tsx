import type { Timeline as Told, TimelineEntry as Entry } from '@countersign/client';
import { Anchor, Text } from '@mantine/core';
import {
  IconAlertTriangle,
  IconArrowBackUp,
  IconCheck,
  IconFlag,
  IconHandStop,
  IconPlayerPlay,
  IconUsers,
  IconX,
  type Icon,
} from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { useClient } from '../api/client.js';
import { WorkflowLink } from '../cases/workflow-link.js';
import { formatDuration, formatMoment } from '../format/time.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import type { Tone } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { Timeline, TimelineEntry } from '../ui/timeline.js';
import { toneOf } from './tones.js';

/** Each step, review and undo, with how long it took. */
export function Steps({ timeline }: { timeline: Told }) {
  const { person } = useSignedIn();
  const cases = useCases(timeline);
  const isStaff = holds(person, Roles.compliance, Roles.operators, Roles.auditors);
  return (
    <Panel title="Steps" aside={isStaff && <WorkflowLink {...timeline} />}>
      <Timeline>
        {timeline.entries.map((entry, index) => {
          const { kind, name, title, outcome, detail, at, tookMs } = entry;
          const review = kind === 'review' ? cases.find(({ step }) => step === name) : undefined;
          const when = at && (
            <time dateTime={at} title={at}>
              {tookMs === undefined ? formatMoment(at) : formatDuration(tookMs)}
            </time>
          );
          const heading = `${kind === 'undo' ? 'Undo: ' : ''}${title}${outcome === 'done' ? '' : `: ${outcome}`}`;
          return (
            <TimelineEntry key={index} {...looksOf(entry)} title={heading} aside={when}>
              {(detail ?? review) && (
                <Text size="sm" c="dimmed" component="div">
                  <div>{detail}</div>
                  {review && (
                    <Anchor component={Link} to={`/cases/${review.processInstanceId}`}>
                      Open the case
                    </Anchor>
                  )}
                </Text>
              )}
            </TimelineEntry>
          );
        })}
      </Timeline>
    </Panel>
  );
}

/** Those that this person may open. The task service hears of a review a moment after the saga has asked for it. */
function useCases({ correlationId, entries }: Told) {
  const call = useClient();
  const reviews = entries.filter(({ kind }) => kind === 'review').length;
  const { data } = useQuery({
    queryKey: ['cases-of-saga', correlationId, reviews],
    queryFn: async () => (await call((client) => client.listCases(correlationId))).data,
    enabled: reviews > 0,
    refetchInterval: ({ state }) =>
      (state.data?.length ?? Infinity) < reviews && state.dataUpdateCount < 5 && 2_000,
  });
  return data ?? [];
}

function looksOf({ kind, outcome }: Entry): { icon: Icon; tone: Tone } {
  switch (kind) {
    case 'accepted':
      return { icon: IconPlayerPlay, tone: 'blue' };
    case 'review':
      return { icon: IconUsers, tone: outcome === 'open' ? 'yellow' : 'blue' };
    case 'cancel':
      return { icon: IconHandStop, tone: 'gray' };
    case 'undo':
      return { icon: IconArrowBackUp, tone: 'gray' };
    case 'ended':
      return { icon: IconFlag, tone: toneOf(outcome) };
    case 'step':
      if (outcome === 'refused') return { icon: IconX, tone: 'red' };
      return outcome === 'hit' || outcome === 'referred'
        ? { icon: IconAlertTriangle, tone: 'yellow' }
        : { icon: IconCheck, tone: 'green' };
  }
}
