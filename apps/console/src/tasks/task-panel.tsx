import { path } from '@countersign/client';
import { Button, Group, Stack, Text } from '@mantine/core';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import { variablesOf, type OpenTask, type Values } from '../api/shapes.js';
import { useDraft } from '../forms/drafts.js';
import { LazyForm } from '../forms/lazy-form.js';
import { formOf, submittedBy } from '../forms/schema.js';
import { useSignedIn } from '../session/signed-in.js';
import { useNames } from '../team/people.js';
import { Reassign } from '../team/reassign.js';
import { Failure, Notice } from '../ui/notice.js';
import { returnToTop } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { nameOf } from './task-name.js';

interface Props {
  task: OpenTask;
  /** What the form's fields and templates can read. */
  values: Values;
  onCompleted?: () => void;
}

/** An open task: its form, or why this person may not fill it in. */
export function TaskPanel(props: Props) {
  const { task } = props;
  return (
    <Panel title={nameOf(task)} aside={<Holder task={task} />}>
      {task.whyNot ? <WhyNot message={task.whyNot.message} /> : <TaskForm {...props} />}
    </Panel>
  );
}

function TaskForm({ task, values, onCompleted }: Props) {
  const api = useProcessApi();
  const draft = useDraft(task);
  const action = task.delegationState === 'pending' ? 'resolve' : 'complete';
  const complete = useAction(
    (data: Values) =>
      api.post(path`runtime/tasks/${task.id}`, { action, variables: variablesOf(submittedBy(task, data)) }),
    () => {
      draft.forget();
      onCompleted?.();
      returnToTop();
    },
  );
  if (!draft.query.data) return <Unanswered query={draft.query} what="the form" />;
  return (
    <Stack gap="sm">
      {task.description && (
        <Text size="sm" c="dimmed" style={{ whiteSpace: 'pre-wrap' }}>
          {task.description}
        </Text>
      )}
      <Failure error={complete.error} />
      <LazyForm
        label={nameOf(task)}
        schema={formOf(task)}
        values={{ ...values, ...draft.query.data }}
        submitLabel={
          action === 'resolve' ? 'Hand back' : task.decisions.length > 1 ? 'Submit decision' : 'Complete task'
        }
        note={draft.isSaved ? 'Draft saved' : undefined}
        busy={complete.isPending}
        onChange={draft.change}
        onSubmit={complete.mutate}
      />
    </Stack>
  );
}

/** The service begins such a sentence with a token's subject, which may be an opaque id. */
function WhyNot({ message }: { message: string }) {
  const me = useSignedIn().person.subject;
  const personOf = useNames();
  return (
    <Notice tone="gray" title="You cannot do this task">
      {message.replace(/^\S+/, (subject) => (subject === me ? 'You' : personOf(subject)))}
    </Notice>
  );
}

/** Taking a task keeps colleagues from doing the same work. It is optional: completing takes it too. */
function Holder({ task }: { task: OpenTask }) {
  const api = useProcessApi();
  const me = useSignedIn().person.subject;
  const mine = task.assignee === me;
  const change = useAction(() =>
    api.post(path`runtime/tasks/${task.id}`, { action: mine ? 'unclaim' : 'claim' }),
  );
  const mayChange = (mine || !task.whyNot) && task.delegationState !== 'pending';
  return (
    <Group gap={6} justify="end" wrap={change.error ? 'wrap' : 'nowrap'} flex={change.error ? 1 : 'none'}>
      <Text size="xs" c={change.error ? 'var(--mantine-color-error)' : 'dimmed'} role="status">
        {change.error?.message ?? (mine && 'Yours')}
      </Text>
      {mayChange && (
        <Button
          variant="default"
          size="xs"
          aria-keyshortcuts="t"
          loading={change.isPending}
          onClick={() => change.mutate()}
        >
          {mine ? 'Give back' : 'Take'}
        </Button>
      )}
      <Reassign tasks={[task]} />
    </Group>
  );
}
