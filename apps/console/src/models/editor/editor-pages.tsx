import { IconLock } from '@tabler/icons-react';
import type { ComponentProps } from 'react';
import { useParams } from 'react-router';
import { Roles, holds } from '../../session/person.js';
import { useSignedIn } from '../../session/signed-in.js';
import { Empty } from '../../ui/empty.js';
import { Page } from '../../ui/page.js';
import { Panel } from '../../ui/panel.js';
import { BACK_TO_MODELS, addressOf, nameOf, titleOf, useChange, useModel } from '../catalogue.js';
import { Waiting } from '../waiting.js';
import { NEW_FILES } from './new-files.js';
import { Workbench } from './workbench.js';

const FIRST_PROCESS = [NEW_FILES.process('new-process')];

export function NewModelPage() {
  return <ForModellers id="new" title="New process" back={BACK_TO_MODELS} live={[]} start={FIRST_PROCESS} />;
}

export function EditModelPage() {
  const { kind, key } = useParams();
  const query = useModel(kind, key);
  const model = query.data;
  // An answer from before would start the draft from a version that may have been replaced.
  if (!model || !query.isFetchedAfterMount) return <Waiting query={query} what="this model" />;
  const back = { to: addressOf(model), label: 'Back to the live version' };
  return (
    <ForModellers
      id={model.id}
      title={`Edit ${nameOf(model)}`}
      back={back}
      live={model.files}
      start={model.files}
      review={model.review}
    />
  );
}

/** Starts from a change that was refused, withdrawn or replaced, and compares it with what is live now. */
export function ReworkPage() {
  const query = useChange(useParams().id);
  const change = query.data;
  const [first] = change?.parts ?? [];
  const model = useModel(first?.kind, first?.key, { enabled: !!first });
  if (!change) return <Waiting query={query} what="this change" />;
  if (!model.isFetchedAfterMount) return <Waiting query={model} what="the live version" />;
  const back = { to: `/models/changes/${change.id}`, label: 'Back to the change' };
  return (
    <ForModellers
      id={change.id}
      title={`Edit a copy of ${titleOf(change)}`}
      back={back}
      live={model.data?.files ?? []}
      start={change.files}
      review={model.data?.review ?? false}
    />
  );
}

function ForModellers(props: ComponentProps<typeof Workbench>) {
  if (holds(useSignedIn().person, Roles.modellers)) return <Workbench key={props.id} {...props} />;
  return (
    <Page title={props.title} back={props.back}>
      <Panel>
        <Empty icon={IconLock} title="You cannot edit models">
          That takes the role {Roles.modellers}.
        </Empty>
      </Panel>
    </Page>
  );
}
