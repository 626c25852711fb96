import type { Activity, ActivityPeriod, Endings } from '@countersign/client';
import { NativeSelect } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { every } from '../api/query-client.js';
import { formatCount } from '../format/count.js';
import { formatDuration, formatSpan } from '../format/time.js';
import { useAddressState } from '../ui/address-state.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Stat, Tiles } from '../ui/stats.js';
import { Chart } from './chart.js';
import { OperationsFrame } from './operations-frame.js';

const REFRESH_MS = 15_000;
const HOUR_MS = 3_600_000;
const PERIODS = [
  { value: 'hour', label: 'The last hour' },
  { value: 'day', label: 'The last 24 hours' },
  { value: 'week', label: 'The last 7 days' },
];
const NONE_ENDED = 'No payment ended in this period.';

const totalOf = ({ outcomes }: Endings) => Object.values(outcomes).reduce((sum, count) => sum + count, 0);

export function ActivityPage() {
  return (
    <OperationsFrame title="Activity">
      <ActivityOfPeriod />
    </OperationsFrame>
  );
}

function ActivityOfPeriod() {
  const call = useClient();
  const [{ period }, change] = useAddressState({ period: 'hour' });
  const query = useQuery({
    queryKey: ['operations-activity', period],
    queryFn: () => call((client) => client.operations.activity(period as ActivityPeriod)),
    refetchInterval: every(REFRESH_MS),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <NativeSelect
        aria-label="Period"
        w={200}
        data={PERIODS}
        value={period}
        onChange={(event) => change({ period: event.currentTarget.value })}
      />
      <Stale query={query} />
      {query.data ? (
        <>
          <Headlines activity={query.data} />
          <Charts activity={query.data} />
        </>
      ) : (
        <Panel>
          <Unanswered query={query} what="the activity" />
        </Panel>
      )}
    </>
  );
}

function Headlines({ activity }: { activity: Activity }) {
  const { outcomes, latencyMs, reviews } = activity;
  const total = totalOf(activity);
  const oldest =
    reviews.oldestOpenedAt && `The oldest for ${formatSpan(Date.now() - Date.parse(reviews.oldestOpenedAt))}`;
  return (
    <Tiles>
      <Stat
        label="Payments ended"
        value={formatCount(total)}
        note={`${formatCount(outcomes.settled)} settled`}
      />
      <Stat
        label="Median latency"
        value={latencyMs ? formatDuration(latencyMs.p50) : '–'}
        note={latencyMs && `99% within ${formatDuration(latencyMs.p99)}`}
      />
      <Stat label="Open reviews" value={formatCount(reviews.open)} note={oldest} />
      <Stat
        label="Overdue reviews"
        value={formatCount(reviews.overdue)}
        tone={reviews.overdue > 0 ? 'red' : undefined}
      />
    </Tiles>
  );
}

function Charts({ activity: { buckets, bucketMs, reviews } }: { activity: Activity }) {
  const clock = new Intl.DateTimeFormat('en-GB', {
    weekday: bucketMs > HOUR_MS ? 'short' : undefined,
    hour: '2-digit',
    minute: '2-digit',
  });
  const overTime = { points: buckets, labelOf: ({ from }: { from: string }) => clock.format(new Date(from)) };
  const hours = reviews.bands.map(({ fromMs }) => fromMs / HOUR_MS);
  return (
    <Tiles min={420}>
      <Chart
        title="Throughput"
        caption={`Payments that ended, files’ too. A bar is ${formatSpan(bucketMs)}.`}
        kind="bars"
        {...overTime}
        series={[{ name: 'Ended', colour: 'blue', value: totalOf }]}
        format={formatCount}
        empty={NONE_ENDED}
      />
      <Chart
        title="Latency"
        caption="From acceptance to ending, without files and reviews."
        kind="lines"
        {...overTime}
        series={[
          { name: 'Median', colour: 'blue', value: ({ latencyMs }) => latencyMs?.p50 },
          { name: '99th percentile', colour: 'yellow', value: ({ latencyMs }) => latencyMs?.p99 },
        ]}
        format={formatDuration}
        empty="No such payment ended in this period."
      />
      <Chart
        title="Outcomes"
        caption="The same payments, by how they ended."
        kind="bars"
        {...overTime}
        series={[
          { name: 'Settled', colour: 'green', value: ({ outcomes }) => outcomes.settled },
          { name: 'Cancelled', colour: 'gray', value: ({ outcomes }) => outcomes.cancelled },
          { name: 'Rejected', colour: 'red', value: ({ outcomes }) => outcomes.rejected },
          { name: 'Blocked', colour: 'purple', value: ({ outcomes }) => outcomes.blocked },
        ]}
        format={formatCount}
        empty={NONE_ENDED}
      />
      <Chart
        title="Review age"
        caption="The reviews that are open now, by how long they have waited."
        kind="bars"
        points={reviews.bands}
        labelOf={({ fromMs }) => {
          const [from, to] = hours.filter((each) => each >= fromMs / HOUR_MS);
          return to === undefined ? `Over ${from ?? 0} h` : `${from ?? 0}–${to} h`;
        }}
        series={[
          { name: 'In time', colour: 'blue', value: ({ inTime }) => inTime },
          { name: 'Overdue', colour: 'red', value: ({ overdue }) => overdue },
        ]}
        format={formatCount}
        empty="No review is open."
      />
    </Tiles>
  );
}
