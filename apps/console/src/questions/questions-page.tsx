import { path } from '@countersign/client';
import { Button, FileButton, Group, List, Stack, Text, Textarea } from '@mantine/core';
import { IconMessageCheck, IconPaperclip } from '@tabler/icons-react';
import { useState } from 'react';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import { formatAmount } from '../format/amount.js';
import { useUnsentText } from '../forms/unsent.js';
import { backToInbox } from '../inbox/last-place.js';
import { useNames } from '../team/people.js';
import { Empty } from '../ui/empty.js';
import { Failure, Notice } from '../ui/notice.js';
import { Page, returnToTop } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { submitFormOnKey } from '../ui/submit-key.js';
import { Moment } from '../ui/time.js';
import { useAwaited, type AskedQuestion } from './awaited.js';

/** The requests for more information that were put to this person, or to one of their groups. */
export function QuestionsPage() {
  const query = useAwaited();
  const [answered, setAnswered] = useState(false);
  const onAnswered = () => {
    setAnswered(true);
    returnToTop();
  };
  return (
    <Page title="Questions for you" back={backToInbox()}>
      <Stack maw={760}>
        <Stale query={query} />
        {answered && <Notice tone="green" title="Your answer was sent" />}
        {query.data?.data.map((question) => (
          <Question key={question.id} question={question} onAnswered={onAnswered} />
        ))}
        {!query.data?.total && (
          <Panel flush>
            {query.data ? (
              <Empty icon={IconMessageCheck} title="No question is open">
                When somebody needs to know more about a payment, their question comes here.
              </Empty>
            ) : (
              <Unanswered query={query} what="your questions" />
            )}
          </Panel>
        )}
      </Stack>
    </Page>
  );
}

function Question({ question, onAnswered }: { question: AskedQuestion; onAnswered: () => void }) {
  const { id, askedAt, askedBy, group, lines, about } = question;
  const api = useProcessApi();
  const nameOf = useNames();
  const [text, setText] = useUnsentText(`answer/${id}`);
  const [file, setFile] = useState<File | null>(null);
  const answer = useAction(
    () => {
      const body = new FormData();
      body.append('text', text);
      if (file) body.append('file', file);
      return api.post(path`questions/${id}/answer`, body);
    },
    () => {
      setText('');
      onAnswered();
    },
  );
  const amount = about.amount && formatAmount({ value: about.amount, currency: about.currency ?? '' });
  const reference = (
    <Text size="xs" c="dimmed">
      {about.businessKey}
    </Text>
  );
  return (
    <Panel
      title={[amount, about.counterparty].filter(Boolean).join(' to ') || 'A question'}
      aside={reference}
    >
      <form
        onKeyDown={submitFormOnKey}
        onSubmit={(event) => {
          event.preventDefault();
          if (!answer.isPending) answer.mutate();
        }}
      >
        <Stack gap="sm">
          <Text size="xs" c="dimmed">
            {askedBy ? `${nameOf(askedBy)} asked ${group ?? 'you'}` : 'The bank asked you'} on{' '}
            <Moment at={askedAt} />
          </Text>
          <List size="sm" fw={550} style={{ whiteSpace: 'pre-wrap' }}>
            {lines.map((line) => (
              <List.Item key={line}>{line}</List.Item>
            ))}
          </List>
          <Textarea
            label="Your answer"
            required
            rows={4}
            maxLength={4_000}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <Failure error={answer.error} />
          <Group gap="xs">
            <Button type="submit" loading={answer.isPending}>
              Send the answer
            </Button>
            <FileButton onChange={setFile}>
              {(opener) => (
                <Button variant="default" leftSection={<IconPaperclip size={16} aria-hidden />} {...opener}>
                  {file?.name ?? 'Attach a file'}
                </Button>
              )}
            </FileButton>
          </Group>
        </Stack>
      </form>
    </Panel>
  );
}
