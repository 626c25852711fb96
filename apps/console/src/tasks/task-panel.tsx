import { path } from '@countersign/client';
import { Button, Group, Stack, Text } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Suspense, lazy } from 'react';
import { useProcessApi } from '../api/process-api.js';
import type { OpenTask, Values } from '../api/shapes.js';
import { useDrafts } from '../forms/drafts.js';
import { formOf } from '../forms/schema.js';
import { useSignedIn } from '../session/signed-in.js';
import { Failure, Notice } from '../ui/notice.js';
import { returnToTop } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Loading } from '../ui/query-states.js';
import { nameOf } from './task-name.js';

const Form = lazy(() => import('../forms/form.js'));

interface Props {
  task: OpenTask;
  /** What the form's fields and templates can read. */
  values: Values;
  onCompleted?: () => void;
}

/** An open task: its form, or why this person may not fill it in. */
export function TaskPanel({ task, values, onCompleted }: Props) {
  const drafts = useDrafts(task.processInstanceId);
  const complete = useTaskAction(task, () => {
    drafts.discard(task.id);
    onCompleted?.();
    returnToTop();
  });
  const submit = (data: Values) =>
    complete.mutate({
      action: task.delegationState === 'pending' ? 'resolve' : 'complete',
      variables: Object.entries(data).map(([name, value]) => ({ name, value })),
    });

  return (
    <Panel title={nameOf(task)} aside={<Holder task={task} />}>
      <Stack gap="sm">
        {task.description && !task.whyNot && (
          <Text size="sm" c="dimmed">
            {task.description}
          </Text>
        )}
        <Failure error={complete.error} />
        {task.whyNot ? (
          <Notice tone="gray" title="You cannot do this task">
            {task.whyNot.message}
          </Notice>
        ) : (
          <Suspense fallback={<Loading what="the form" />}>
            <Form
              label={nameOf(task)}
              schema={formOf(task)}
              values={{ ...values, ...drafts.read(task.id) }}
              submitLabel={submitLabelOf(task)}
              busy={complete.isPending}
              onChange={(changed) => drafts.save(task.id, { ...drafts.read(task.id), ...changed })}
              onSubmit={submit}
            />
          </Suspense>
        )}
      </Stack>
    </Panel>
  );
}

function submitLabelOf(task: OpenTask): string {
  if (task.delegationState === 'pending') return 'Hand back';
  return task.decisions.length > 1 ? 'Submit decision' : 'Complete task';
}

/** Taking a task keeps colleagues from doing the same work. It is optional: completing takes it too. */
function Holder({ task }: { task: OpenTask }) {
  const me = useSignedIn().person.subject;
  const change = useTaskAction(task);
  const mine = task.assignee === me;
  const mayChange = !task.whyNot && task.delegationState !== 'pending';
  return (
    <Group gap="xs" justify="end">
      <Text size="xs" c={change.error ? 'var(--mantine-color-error)' : 'dimmed'} role="status">
        {change.error?.message ?? (task.assignee && (mine ? 'Yours' : `With ${task.assignee}`))}
      </Text>
      {mayChange && (
        <Button
          variant="default"
          size="xs"
          loading={change.isPending}
          onClick={() => change.mutate(mine ? { action: 'unclaim' } : { action: 'claim', assignee: me })}
        >
          {mine ? 'Give back' : 'Take'}
        </Button>
      )}
    </Group>
  );
}

function useTaskAction(task: OpenTask, onSuccess?: () => void) {
  const api = useProcessApi();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (body: object) => api.post(path`runtime/tasks/${task.id}`, body),
    onSuccess,
    // After a refusal too: it usually means that the page was behind.
    onSettled: () => {
      queries.removeQueries({ queryKey: ['inbox'] });
      return queries.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'model' });
    },
  });
}
