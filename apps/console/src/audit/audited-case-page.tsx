import { chainsIn, type AuditEntry, type ExportedCase, type ExportedInstance } from '@countersign/client';
import { Anchor, Button, Stack, Text } from '@mantine/core';
import { IconBan, IconDownload, IconSettings, IconUser } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link, useParams } from 'react-router';
import { useClient } from '../api/client.js';
import { saveFile } from '../api/process-api.js';
import { counted } from '../format/count.js';
import { labelOf } from '../format/words.js';
import { Journal } from '../payments/journal.js';
import { Steps } from '../payments/steps.js';
import { Aside } from '../ui/data-table.js';
import { Detail, Details } from '../ui/details.js';
import { Notice } from '../ui/notice.js';
import { Columns, Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { Timeline, TimelineEntry } from '../ui/timeline.js';
import { EntryDetail } from './entry-detail.js';
import { Breaks } from './verification-panel.js';
import { actorOf, gistOf, headlineOf } from './words.js';

export function AuditedCasePage() {
  const { id = '' } = useParams();
  const call = useClient();
  const query = useQuery({
    queryKey: ['audited case', id],
    queryFn: () => call(({ audit }) => audit.exportCase(id)),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const exported = query.data;
  const save = exported && (
    <Button
      leftSection={<IconDownload size={16} aria-hidden />}
      onClick={() => saveFile(`case-${id}.json`, JSON.stringify(exported, null, 2))}
    >
      Export
    </Button>
  );
  return (
    <Page
      title="Audit of a case"
      heading={`Case ${id}`}
      back={{ to: '/audit', label: 'Back to the audit' }}
      actions={save}
    >
      {exported ? (
        <AuditedCase exported={exported} />
      ) : (
        <Panel flush>
          <Unanswered query={query} what="this case" />
        </Panel>
      )}
    </Page>
  );
}

function AuditedCase({ exported }: { exported: ExportedCase }) {
  const { payments, tasks } = exported;
  const chains = chainsIn(exported);
  const breaks = [
    ...chains.flatMap(({ subject, evidence }) => evidence.breaks.map(({ detail }) => ({ subject, detail }))),
    ...(payments?.timeline.unreachable ?? []).map((subject) => ({ subject, detail: 'It did not answer.' })),
  ];
  const unsigned = chains.some(({ evidence }) => evidence.entries.length > 0 && !evidence.proof);
  const entries = chains
    .filter(({ subject }) => !subject.startsWith('deployments/'))
    .flatMap(({ evidence }) => evidence.entries)
    .sort((one, other) => one.at.localeCompare(other.at));

  const side = (
    <>
      {payments && <SagaPanel {...payments} />}
      {payments && <Steps timeline={payments.timeline} />}
      {tasks?.instances.map((instance) => (
        <InstancePanel key={instance.id} instance={instance} />
      ))}
    </>
  );
  return (
    <>
      <Notice
        tone={breaks.length > 0 ? 'red' : 'green'}
        title={breaks.length > 0 ? 'This case is not whole' : 'Its chains are whole'}
      >
        {counted(entries.length, 'entry', 'entries')}.{' '}
        {entries.length > 0 &&
          (unsigned
            ? 'No checkpoint covers the newest yet.'
            : 'The export has the signed checkpoints that cover them.')}
        <Breaks breaks={breaks} />
      </Notice>
      <Columns side={side}>
        <Panel title="Who did what">
          {entries.length === 0 ? (
            <Text size="sm" c="dimmed">
              No person acted on it after it was accepted.
            </Text>
          ) : (
            <Timeline>
              {entries.map((entry) => (
                <Entry key={entry.hash} entry={entry} />
              ))}
            </Timeline>
          )}
        </Panel>
        {payments && <Journal timeline={payments.timeline} />}
      </Columns>
    </>
  );
}

function Entry({ entry }: { entry: AuditEntry }) {
  const refused = entry.events[0]?.type === 'refused';
  return (
    <TimelineEntry
      icon={refused ? IconBan : entry.actor ? IconUser : IconSettings}
      tone={refused ? 'red' : entry.actor ? 'blue' : 'gray'}
      title={actorOf(entry)}
      aside={<Moment at={entry.at} />}
    >
      <EntryDetail entry={entry} title={headlineOf(entry)} gist={gistOf(entry)} />
    </TimelineEntry>
  );
}

function SagaPanel({ saga, timeline }: NonNullable<ExportedCase['payments']>) {
  return (
    <Panel title={labelOf(timeline.saga)}>
      <Details>
        <Detail label="Status">
          {[labelOf(timeline.status), timeline.reason].filter(Boolean).join(', ')}
        </Detail>
        <Detail label="Started by">{saga.initiator}</Detail>
      </Details>
    </Panel>
  );
}

function InstancePanel({ instance }: { instance: ExportedInstance }) {
  const { tasks, notes, questions, deployments } = instance;
  return (
    <Panel title={instance.case ? `Review ${instance.case.step}` : 'Process'}>
      <Details>
        <Detail label="Outcome">
          {instance.case && labelOf(instance.case.outcome ?? instance.case.state)}
        </Detail>
        <Detail label="Holds" wide>
          {counted(tasks.length, 'task')}, {counted(notes.length, 'comment or file', 'comments and files')},{' '}
          {counted(questions.length, 'question')}
        </Detail>
        <Detail label="Models that it followed" wide>
          <Stack gap={6}>
            {deployments.map(({ id, name, deployedBy, approvedBy }) => (
              <div key={id}>
                <Anchor component={Link} to={`/models/changes/${id}`}>
                  {name}
                </Anchor>
                <Aside>
                  {deployedBy
                    ? `By ${deployedBy}, approved by ${approvedBy ?? 'nobody'}`
                    : 'Came with Countersign'}
                </Aside>
              </div>
            ))}
          </Stack>
        </Detail>
      </Details>
    </Panel>
  );
}
