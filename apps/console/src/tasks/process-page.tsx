import { path } from '@countersign/client';
import { Badge } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useLocation, useParams } from 'react-router';
import { NotesPanel } from '../activity/notes-panel.js';
import { TimelinePanel } from '../activity/timeline-panel.js';
import { LIVE } from '../api/live.js';
import { useProcessApi } from '../api/process-api.js';
import { valuesOf, type List, type Task, type Variable } from '../api/shapes.js';
import { DiagramPanel } from '../diagram/diagram-panel.js';
import { FactsPanels } from '../facts/facts-panels.js';
import { readFacts } from '../facts/facts.js';
import { backToInbox } from '../inbox/last-place.js';
import { NextCase } from '../inbox/next-case.js';
import { useNames } from '../team/people.js';
import { DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Notice, type Tone } from '../ui/notice.js';
import { Columns, Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Moment, TimeLeft } from '../ui/time.js';
import { nameOf } from './task-name.js';
import { UnsentDrafts } from './unsent-drafts.js';

interface Instance {
  businessKey: string | null;
  processDefinitionId: string;
  processDefinitionName: string | null;
  startTime: string;
  endTime: string | null;
}

/** By the state of the navigation that led here. */
const ARRIVALS = new Map<unknown, [Tone, string, string]>([
  ['started', ['green', 'Started', 'This page follows the process as it goes on.']],
  ['completed', ['green', 'Done', 'Your answer is recorded, and the process has moved on.']],
  ['closed', ['gray', 'That task is closed', 'The timeline says what happened to it.']],
]);

/** Where an instance of any model stands, for somebody who started it or worked on it. */
export function ProcessPage() {
  const { id = '' } = useParams();
  const query = useProcess(id);
  const arrival = ARRIVALS.get(useLocation().state);
  const notice = arrival && (
    <Notice tone={arrival[0]} title={arrival[1]}>
      {arrival[2]}
    </Notice>
  );
  if (!query.data) {
    return (
      <Page title="Process" back={backToInbox()}>
        {notice}
        <Panel flush>
          <Unanswered query={query} what="this process" />
        </Panel>
      </Page>
    );
  }
  const { instance, tasks, values } = query.data;
  const summary = (
    <>
      <Badge color={instance.endTime ? 'gray' : 'blue'}>{instance.endTime ? 'Ended' : 'Running'}</Badge>
      {instance.businessKey && <bdi>{instance.businessKey}</bdi>}
      <span>
        Started <Moment at={instance.startTime} />
      </span>
    </>
  );
  const side = (
    <>
      <UnsentDrafts instanceId={id} except={tasks.map((task) => task.id)} />
      <TimelinePanel instanceId={id} />
      <NotesPanel instanceId={id} tasks={[]} />
    </>
  );
  return (
    <Page
      title={instance.processDefinitionName ?? 'Process'}
      summary={summary}
      back={backToInbox()}
      actions={<NextCase />}
    >
      {notice}
      <Stale query={query} />
      <Columns side={side}>
        {tasks.length > 0 && <OpenTasks tasks={tasks} />}
        <FactsPanels facts={readFacts(values)} />
      </Columns>
      <DiagramPanel instance={{ processInstanceId: id, processDefinitionId: instance.processDefinitionId }} />
    </Page>
  );
}

function OpenTasks({ tasks }: { tasks: Task[] }) {
  const personOf = useNames();
  const columns: Column<Task>[] = [
    { title: 'Task', cell: (task) => <RowLink to={path`/tasks/${task.id}`}>{nameOf(task)}</RowLink> },
    {
      title: 'For',
      cell: ({ assignee, candidateUsers, candidateGroups }) =>
        assignee
          ? personOf(assignee)
          : [...candidateGroups, ...candidateUsers.map(personOf)].join(', ') || '–',
    },
    { title: 'Time left', width: 160, cell: ({ dueDate }) => <TimeLeft due={dueDate} /> },
  ];
  return (
    <Panel title="Open tasks" flush>
      <DataTable label="Open tasks" columns={columns} rows={tasks} keyOf={(task) => task.id} />
    </Panel>
  );
}

function useProcess(id: string) {
  const api = useProcessApi();
  return useQuery({
    ...LIVE,
    queryKey: ['process', id],
    async queryFn() {
      const [instance, tasks, variables] = await Promise.all([
        api.get<Instance>(path`history/historic-process-instances/${id}`),
        api.get<List<Task>>('runtime/tasks', { processInstanceIdWithChildren: id, size: 100 }),
        api.get<List<{ variable: Variable }>>('history/historic-variable-instances', {
          processInstanceId: id,
          size: 1_000,
        }),
      ]);
      return {
        instance,
        tasks: tasks.data,
        values: valuesOf(variables.data.map(({ variable }) => variable)),
      };
    },
  });
}
