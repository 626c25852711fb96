import { ApiError, path } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Navigate, useParams } from 'react-router';
import { NotesPanel } from '../activity/notes-panel.js';
import { TimelinePanel } from '../activity/timeline-panel.js';
import { LIVE } from '../api/live.js';
import { useProcessApi } from '../api/process-api.js';
import { valuesOf, type OpenTask, type Task, type Variable } from '../api/shapes.js';
import { DiagramPanel } from '../diagram/diagram-panel.js';
import { Cause } from '../facts/cause.js';
import { FactsPanels } from '../facts/facts-panels.js';
import { readFacts } from '../facts/facts.js';
import { backToInbox } from '../inbox/last-place.js';
import { Columns, Page } from '../ui/page.js';
import { Stale, UnansweredPage } from '../ui/query-states.js';
import { Moment, TimeLeft } from '../ui/time.js';
import { nameOf } from './task-name.js';
import { TaskPanel } from './task-panel.js';
import { UnsentDrafts } from './unsent-drafts.js';

type ClosedTask = Pick<Task, 'review' | 'rootProcessInstanceId'> & { endTime: string };

/** A task of any model that is not a review. Once it has closed, its process's page says what came of it. */
export function TaskPage() {
  const query = useTask(useParams().id ?? '');
  const [completed, setCompleted] = useState(false);
  const task = query.data;
  if (!task) {
    return <UnansweredPage title="Task" back={backToInbox()} query={query} what="this task" />;
  }
  const instanceId = task.rootProcessInstanceId;
  if (task.review) return <Navigate replace to={path`/cases/${instanceId}`} />;
  if (completed || 'endTime' in task) {
    return (
      <Navigate replace to={path`/processes/${instanceId}`} state={completed ? 'completed' : 'closed'} />
    );
  }

  const values = valuesOf(task.variables);
  const summary = (
    <>
      <Cause cause={task.processDefinitionKey} />
      {task.processInstanceBusinessKey && <bdi>{task.processInstanceBusinessKey}</bdi>}
      <span>
        Opened <Moment at={task.createTime} />
      </span>
      <TimeLeft due={task.dueDate} />
    </>
  );
  const side = (
    <>
      <NotesPanel instanceId={instanceId} tasks={[task]} />
      <TimelinePanel instanceId={instanceId} />
    </>
  );
  return (
    <Page title={nameOf(task)} summary={summary} back={backToInbox()}>
      <Stale query={query} />
      <Columns side={side}>
        <FactsPanels facts={readFacts(values)} />
        <TaskPanel task={task} values={values} onCompleted={() => setCompleted(true)} />
        <UnsentDrafts instanceId={instanceId} except={task.whyNot ? [] : [task.id]} />
      </Columns>
      <DiagramPanel instance={task} />
    </Page>
  );
}

function useTask(id: string) {
  const api = useProcessApi();
  return useQuery({
    ...LIVE,
    queryKey: ['task', id],
    async queryFn(): Promise<OpenTask | ClosedTask> {
      const address = path`runtime/tasks/${id}`;
      try {
        const [task, variables] = await Promise.all([
          api.get<OpenTask>(address),
          api.get<Variable[]>(`${address}/variables`),
        ]);
        return { ...task, variables };
      } catch (error) {
        if (!(error instanceof ApiError && error.status === 404)) throw error;
        return api.get<ClosedTask>(path`history/historic-task-instances/${id}`);
      }
    },
  });
}
