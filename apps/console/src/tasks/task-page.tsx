import { ApiError, path } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Navigate, useParams } from 'react-router';
import { isRefusal, useProcessApi } from '../api/process-api.js';
import { valuesOf, type OpenTask, type Variable } from '../api/shapes.js';
import { DiagramPanel } from '../diagram/diagram-panel.js';
import { Cause } from '../facts/cause.js';
import { FactsPanels } from '../facts/facts-panels.js';
import { readFacts } from '../facts/facts.js';
import { Notice } from '../ui/notice.js';
import { BACK_TO_INBOX, Columns, Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Moment, TimeLeft } from '../ui/time.js';
import { nameOf } from './task-name.js';
import { TaskPanel } from './task-panel.js';
import { UnsentDrafts } from './unsent-drafts.js';

const REFRESH_MS = 5_000;

/** A task of any model that is not a review. */
export function TaskPage() {
  const query = useTask(useParams().id ?? '');
  const [completed, setCompleted] = useState(false);
  const { data: task, error } = query;
  const isClosed = error instanceof ApiError && error.code === 'task-closed';
  const ending = completed ? (
    <Notice tone="green" title="Done">
      Your answer is recorded, and the process has moved on.
    </Notice>
  ) : (
    isClosed && (
      <Notice tone="gray" title="This task is closed">
        {error.message}
      </Notice>
    )
  );

  if (!task) {
    return (
      <Page title="Task" back={BACK_TO_INBOX}>
        {ending || (
          <Panel flush>
            <Unanswered query={query} what="this task" />
          </Panel>
        )}
      </Page>
    );
  }
  if (task.review) return <Navigate replace to={path`/cases/${task.processInstanceId}`} />;

  const values = valuesOf(task.variables);
  const work = (
    <>
      {!ending && <TaskPanel task={task} values={values} onCompleted={() => setCompleted(true)} />}
      <UnsentDrafts instanceId={task.processInstanceId} except={ending || task.whyNot ? [] : [task.id]} />
    </>
  );
  const summary = (
    <>
      <Cause cause={task.processDefinitionKey} />
      {task.processInstanceBusinessKey && <bdi>{task.processInstanceBusinessKey}</bdi>}
      <span>
        Opened <Moment at={task.createTime} />
      </span>
      {!ending && <TimeLeft due={task.dueDate} />}
    </>
  );
  return (
    <Page title={nameOf(task)} summary={summary} back={BACK_TO_INBOX}>
      {ending || <Stale query={query} />}
      <Columns side={work}>
        <FactsPanels facts={readFacts(values)} />
      </Columns>
      <DiagramPanel instance={task} revision={String(Boolean(ending))} />
    </Page>
  );
}

function useTask(id: string) {
  const api = useProcessApi();
  return useQuery({
    queryKey: ['task', id],
    async queryFn(): Promise<OpenTask> {
      const address = path`runtime/tasks/${id}`;
      const task = await api.get<OpenTask>(address);
      return { ...task, variables: await api.get<Variable[]>(`${address}/variables`) };
    },
    refetchInterval: ({ state }) => !isRefusal(state.error) && REFRESH_MS,
  });
}
