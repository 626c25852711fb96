import { path } from '@countersign/client';
import { Button, FileButton, Group, Stack, Text, Textarea } from '@mantine/core';
import { useRef } from 'react';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import type { OpenTask } from '../api/shapes.js';
import { useUnsentText } from '../forms/unsent.js';
import { Ask } from '../questions/ask.js';
import { Failure } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { submitFormOnKey } from '../ui/submit-key.js';
import { useActivity } from './activity.js';
import { NoteEntry, QuestionEntry } from './note-entries.js';

const MAX_FILE_BYTES = 5_000_000;

/** Comments, attachments and questions of all an instance's tasks. New ones go on one of the `tasks` that are open. */
export function NotesPanel({ instanceId, tasks }: { instanceId: string; tasks: OpenTask[] }) {
  const query = useActivity(instanceId);
  const task = tasks.find(({ mayContribute }) => mayContribute);
  const { notes = [], questions = [], askable } = query.data ?? {};
  const entries = [
    ...notes.map((note) => ({ at: note.at, shown: <NoteEntry key={note.id} note={note} /> })),
    ...questions.map((question) => ({
      at: question.askedAt,
      shown: <QuestionEntry key={question.id} question={question} taskId={task?.id} />,
    })),
  ].sort((one, other) => one.at.localeCompare(other.at));

  return (
    <Panel title="Notes" aside={task && askable && <Ask taskId={task.id} askable={askable} />}>
      <Stack gap="lg">
        {!query.data && <Unanswered query={query} what="the notes" />}
        {entries.map(({ shown }) => shown)}
        {query.data && entries.length === 0 && !task && (
          <Text size="sm" c="dimmed">
            There are no comments or attachments.
          </Text>
        )}
        {task && <Composer instanceId={instanceId} taskId={task.id} />}
      </Stack>
    </Panel>
  );
}

function Composer({ instanceId, taskId }: { instanceId: string; taskId: string }) {
  const api = useProcessApi();
  const address = path`runtime/tasks/${taskId}`;
  const [message, setMessage] = useUnsentText(`comment/${instanceId}`);
  const resetPicker = useRef<() => void>(null);
  const comment = useAction(
    () => api.post(`${address}/comments`, { message }),
    () => setMessage(''),
  );
  const attach = useAction((file: File) => {
    resetPicker.current?.();
    if (file.size > MAX_FILE_BYTES)
      throw new Error(`${file.name} is larger than the 5 MB that a file may have.`);
    const body = new FormData();
    body.append('file', file);
    return api.post(`${address}/attachments`, body);
  });
  return (
    <form
      onKeyDown={submitFormOnKey}
      onSubmit={(event) => {
        event.preventDefault();
        if (!comment.isPending) comment.mutate();
      }}
    >
      <Stack gap="xs">
        <Textarea
          aria-label="Comment"
          aria-keyshortcuts="c"
          placeholder="Write a comment for your colleagues"
          required
          rows={2}
          resize="vertical"
          maxLength={10_000}
          value={message}
          onChange={({ target }) => setMessage(target.value)}
        />
        <Failure error={comment.error ?? attach.error} />
        <Group gap="xs">
          <Button type="submit" variant="default" size="xs" loading={comment.isPending}>
            Add the comment
          </Button>
          <FileButton resetRef={resetPicker} onChange={(file) => file && attach.mutate(file)}>
            {(opener) => (
              <Button
                variant="default"
                size="xs"
                aria-keyshortcuts="a"
                loading={attach.isPending}
                {...opener}
              >
                Attach a file
              </Button>
            )}
          </FileButton>
        </Group>
      </Stack>
    </form>
  );
}
