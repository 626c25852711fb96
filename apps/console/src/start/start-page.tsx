import { path } from '@countersign/client';
import { Stack, TextInput } from '@mantine/core';
import { IconSchemaOff } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useNavigate, useParams } from 'react-router';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import { variablesOf, type FormSchema, type Values } from '../api/shapes.js';
import { labelOf } from '../format/words.js';
import { LazyForm } from '../forms/lazy-form.js';
import { useUnsent, useUnsentText } from '../forms/unsent.js';
import { Empty } from '../ui/empty.js';
import { Failure } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { useStartable, type Startable } from './startable.js';

const NO_FORM = { type: 'default', components: [] };

export function StartPage() {
  const { key } = useParams();
  const query = useStartable();
  const model = query.data?.find((startable) => startable.key === key);
  return (
    <Page
      title={model ? `Start: ${model.name ?? labelOf(model.key)}` : 'Start a process'}
      summary={model?.description}
      back={{ to: '/start', label: 'Back to the processes' }}
    >
      <Stack maw={620}>
        <Panel>
          {model ? (
            <StartForm key={model.id} model={model} />
          ) : query.data ? (
            <Empty icon={IconSchemaOff} title="You cannot start this process">
              It is not live, or it names none of your groups.
            </Empty>
          ) : (
            <Unanswered query={query} what="this process" />
          )}
        </Panel>
      </Stack>
    </Page>
  );
}

function StartForm({ model }: { model: Startable }) {
  const api = useProcessApi();
  const navigate = useNavigate();
  const draft = useUnsent(`start/${model.id}`);
  const [reference, setReference] = useUnsentText(`reference/${model.id}`);
  const form = useQuery({
    queryKey: ['start-form', model.id],
    queryFn: () =>
      model.startFormDefined
        ? api.get<FormSchema>(path`repository/process-definitions/${model.id}/start-form`)
        : NO_FORM,
    staleTime: 'static',
  });
  const start = useAction(async (values: Values) => {
    const body = {
      processDefinitionId: model.id,
      businessKey: reference.trim() || null,
      variables: variablesOf(values),
    };
    const { id } = (await (await api.post('runtime/process-instances', body)).json()) as { id: string };
    draft.discard();
    setReference('');
    await navigate(path`/processes/${id}`, { state: 'started' });
  });
  if (!form.data) return <Unanswered query={form} what="the form" />;
  return (
    <Stack>
      <Failure error={start.error} />
      <TextInput
        label="Reference"
        description="Optional. The inbox shows it, and finds it."
        maxLength={255}
        value={reference}
        onChange={({ target }) => setReference(target.value)}
      />
      <LazyForm
        label="Start form"
        schema={form.data}
        values={draft.read()}
        submitLabel="Start"
        busy={start.isPending}
        onChange={draft.change}
        onSubmit={start.mutate}
      />
    </Stack>
  );
}
