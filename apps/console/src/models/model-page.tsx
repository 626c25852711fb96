import { Anchor, Button } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import { Link, useParams } from 'react-router';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Notice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale } from '../ui/query-states.js';
import { BACK_TO_MODELS, KIND_NAMES, addressOf, nameOf, useModel } from './catalogue.js';
import { ChangesTable } from './changes-table.js';
import { FilePanel } from './compare/comparison.js';
import { Waiting } from './waiting.js';

/** A model's live version, and how it came to be. */
export function ModelPage() {
  const { kind, key } = useParams();
  const { person } = useSignedIn();
  const query = useModel(kind, key);
  const model = query.data;
  if (!model) return <Waiting query={query} what="this model" />;

  const edit = holds(person, Roles.modellers) && model.deploymentId && (
    <Button
      component={Link}
      to={`${addressOf(model)}/edit`}
      leftSection={<IconPencil size={16} aria-hidden />}
    >
      Edit
    </Button>
  );
  const summary = [
    `${KIND_NAMES[model.kind]} ${model.key}`,
    model.deploymentId ? model.version && `Version ${model.version} is live` : 'Not live yet',
    model.review && 'Answers sagas',
    model.guarded ? 'A change needs a second person' : 'A change goes live at once',
  ];
  return (
    <Page
      title={nameOf(model)}
      back={BACK_TO_MODELS}
      actions={edit}
      summary={summary.map((text) => text && <span key={text}>{text}</span>)}
    >
      <Stale query={query} />
      {model.proposals > 0 && (
        <Notice tone="yellow" title="A change awaits approval">
          Until somebody approves it, nothing of it runs.{' '}
          <Anchor href="#changes" underline="always">
            See the changes
          </Anchor>
        </Notice>
      )}
      {model.files.map((file) => (
        <FilePanel key={file.deploymentId + file.name} after={file} />
      ))}
      <div id="changes">
        <Panel title="Changes" flush>
          <ChangesTable filter={{ model: model.id }} />
        </Panel>
      </div>
    </Page>
  );
}
