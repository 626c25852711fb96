import { path } from '@countersign/client';
import { Anchor, Badge, Button, Group, Paper, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import { formatCount } from '../format/count.js';
import { Failure } from '../ui/notice.js';
import type { Note, Question } from './activity.js';
import { Signed } from './signed.js';

export function NoteEntry({ note }: { note: Note }) {
  const { id, taskId, name, externalUrl } = note;
  const text = note.message ?? note.description;
  return (
    <Signed by={note.author} at={note.at}>
      {text && <div dir="auto">{text}</div>}
      {name && externalUrl && (
        <Anchor href={externalUrl} target="_blank" rel="noreferrer" underline="always">
          {name} ({URL.parse(externalUrl)?.host})
        </Anchor>
      )}
      {name && !externalUrl && (
        <Download
          name={name}
          bytes={note.bytes}
          from={path`runtime/tasks/${taskId}/attachments/${id}/content`}
        />
      )}
    </Signed>
  );
}

/** With the id of an open task, the question can be withdrawn. */
export function QuestionEntry({ question, taskId }: { question: Question; taskId: string | undefined }) {
  const { id, state, closedBy, closedAt, fileName } = question;
  const api = useProcessApi();
  const withdraw = useAction((task: string) =>
    api.send('DELETE', path`runtime/tasks/${task}/questions/${id}`, {}),
  );
  const badge = <Badge color="blue">Asked {question.group ?? 'the sender'}</Badge>;
  return (
    <Signed by={question.askedBy} at={question.askedAt} badge={badge}>
      <div dir="auto">{question.lines.join('\n')}</div>
      {state === 'answered' && closedBy && closedAt ? (
        <Paper bg="var(--surface-sunken)" withBorder p="sm" mt={4}>
          <Signed by={closedBy} at={closedAt} badge={<Badge color="green">Answer</Badge>}>
            <div dir="auto">{question.answer}</div>
            {fileName && <Download name={fileName} from={path`questions/${id}/file`} />}
          </Signed>
        </Paper>
      ) : (
        <Group gap="xs">
          <Text size="xs" c="dimmed">
            {state === 'open' ? 'No answer yet' : 'Withdrawn before it was answered'}
          </Text>
          {state === 'open' && taskId && (
            <Button
              variant="default"
              size="compact-xs"
              h={24}
              loading={withdraw.isPending}
              onClick={() => withdraw.mutate(taskId)}
            >
              Withdraw
            </Button>
          )}
        </Group>
      )}
      <Failure error={withdraw.error} />
    </Signed>
  );
}

/** A file is only ever saved, never shown. */
function Download({ name, bytes, from }: { name: string; bytes?: number | null; from: string }) {
  const api = useProcessApi();
  const download = useMutation({ mutationFn: () => api.download(from, name) });
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Button
          variant="default"
          size="xs"
          aria-label={`Download ${name}`}
          leftSection={<IconDownload size={14} aria-hidden />}
          loading={download.isPending}
          onClick={() => download.mutate()}
        >
          {name}
        </Button>
        {typeof bytes === 'number' && (
          <Text size="xs" c="dimmed" flex="none">
            {formatCount(Math.ceil(bytes / 1_000))} kB
          </Text>
        )}
      </Group>
      <Failure error={download.error} />
    </>
  );
}
