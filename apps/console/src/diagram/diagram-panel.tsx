import { path } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import { LIVE } from '../api/live.js';
import { useProcessApi } from '../api/process-api.js';
import type { Activity, List } from '../api/shapes.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { useCode } from '../ui/use-code.js';

interface Props {
  instance: { processInstanceId: string; processDefinitionId: string };
}

export function DiagramPanel({ instance: { processInstanceId, processDefinitionId } }: Props) {
  const api = useProcessApi();
  const Diagram = useCode('diagram', () => import('./diagram.js'))?.default;
  const model = useQuery({
    queryKey: ['model', processDefinitionId],
    queryFn: () => api.text(path`repository/process-definitions/${processDefinitionId}/resourcedata`),
    staleTime: 'static',
  });
  const activities = useQuery({
    ...LIVE,
    queryKey: ['activities', processInstanceId],
    queryFn: () =>
      api.get<List<Activity>>('history/historic-activity-instances', {
        processInstanceId,
        sort: 'startTime',
        order: 'desc',
        size: 1000,
      }),
  });
  return (
    <Panel title="Process" flush>
      {Diagram && model.data !== undefined && activities.data ? (
        <Diagram xml={model.data} activities={activities.data.data} />
      ) : (
        <Unanswered query={model.data === undefined ? model : activities} what="the diagram" />
      )}
    </Panel>
  );
}
