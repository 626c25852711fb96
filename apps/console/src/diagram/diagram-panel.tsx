import { path } from '@countersign/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Suspense, lazy } from 'react';
import { useProcessApi } from '../api/process-api.js';
import type { Activity, List } from '../api/shapes.js';
import { Panel } from '../ui/panel.js';
import { Loading, Unanswered } from '../ui/query-states.js';

const Diagram = lazy(() => import('./diagram.js'));

const REFRESH_MS = 10_000;

interface Props {
  instance: { processInstanceId: string; processDefinitionId: string };
  /** The tokens are read again at once when this changes. */
  revision: string;
}

export function DiagramPanel({ instance: { processInstanceId, processDefinitionId }, revision }: Props) {
  const api = useProcessApi();
  const model = useQuery({
    queryKey: ['model', processDefinitionId],
    queryFn: () => api.text(path`repository/process-definitions/${processDefinitionId}/resourcedata`),
    staleTime: Infinity,
  });
  const activities = useQuery({
    queryKey: ['activities', processInstanceId, revision],
    queryFn: () =>
      api.get<List<Activity>>('history/historic-activity-instances', {
        processInstanceId,
        sort: 'startTime',
        order: 'desc',
        size: 1000,
      }),
    refetchInterval: ({ state }) => state.data?.data.some(({ endTime }) => !endTime) === true && REFRESH_MS,
    placeholderData: keepPreviousData,
  });
  return (
    <Panel title="Process" flush>
      {model.data !== undefined && activities.data ? (
        <Suspense fallback={<Loading what="the diagram" />}>
          <Diagram xml={model.data} activities={activities.data.data} />
        </Suspense>
      ) : (
        <Unanswered query={model.data === undefined ? model : activities} what="the diagram" />
      )}
    </Panel>
  );
}
