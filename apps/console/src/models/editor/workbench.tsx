import { Badge, Button, Stack, Tabs, Text } from '@mantine/core';
import { IconGitCompare } from '@tabler/icons-react';
import { useDeferredValue, useMemo, useState } from 'react';
import { Dialog } from '../../ui/dialog.js';
import { Notice } from '../../ui/notice.js';
import { Page } from '../../ui/page.js';
import type { DeployedFile, ModelFile } from '../catalogue.js';
import { Comparison } from '../compare/comparison.js';
import { AddFile } from './add-file.js';
import { check } from './checks.js';
import { useDraft } from './draft.js';
import { FileEditor } from './file-editor.js';
import { SubmitDialog } from './submit-dialog.js';

interface Props {
  /** Names the draft. */
  id: string;
  title: string;
  back: { to: string; label: string };
  live: DeployedFile[];
  start: ModelFile[];
  /** Whether sagas are known to ask for it. */
  review?: boolean;
}

/** No file's name has a slash. */
const COMPARISON = '/comparison';
const IDLE = { isPending: false, error: null };

/** The files of one model, edited together and submitted as one deployment. */
export function Workbench({ id, title, back, live, start, review = false }: Props) {
  const draft = useDraft(id, live, start);
  const { files } = draft;
  const [chosen, choose] = useState<string | null>(null);
  const [asking, ask] = useState<'submit' | 'discard'>();
  // An editor reads its text once, so it is opened anew when the text is replaced from outside.
  const [openings, setOpenings] = useState(0);
  const settled = useDeferredValue(files);
  const reports = useMemo(() => check(settled, review), [settled, review]);

  const file = chosen === COMPARISON ? undefined : (files.find(({ name }) => name === chosen) ?? files[0]);
  const isLive = ({ name }: ModelFile) => live.some((each) => each.name === name);
  const errorsIn = (name: string) =>
    reports.get(name)?.findings.filter(({ severity }) => severity === 'error') ?? [];
  const put = (added: ModelFile[]) =>
    draft.change((last) => [...new Map([...last, ...added].map((each) => [each.name, each])).values()]);
  const add = (added: ModelFile[]) => {
    put(added);
    choose(added[0]?.name ?? null);
    setOpenings(openings + 1);
  };

  const actions = (
    <>
      <AddFile taken={files.map(({ name }) => name)} onAdd={add} />
      <Button variant="default" disabled={!draft.edited} onClick={() => ask('discard')}>
        Discard
      </Button>
      <Button onClick={() => ask('submit')}>Submit</Button>
    </>
  );
  return (
    <Page title={title} back={back} actions={actions}>
      {draft.overtaken && (
        <Notice tone="red" title="Another version has gone live since you began">
          Submitting this would undo it, so it will be refused. Download what you want to keep, and discard
          the draft.
        </Notice>
      )}
      {!draft.kept && (
        <Notice tone="yellow" title="This draft is too large to outlast a reload">
          Submit it or download it before you leave.
        </Notice>
      )}
      <Tabs value={file?.name ?? COMPARISON} onChange={choose} keepMounted={false}>
        <Tabs.List mb="md" aria-label="Files">
          {files.map(({ name }) => (
            <Tabs.Tab
              key={name}
              value={name}
              rightSection={errorsIn(name).length > 0 && <Badge color="red">{errorsIn(name).length}</Badge>}
            >
              {name}
            </Tabs.Tab>
          ))}
          <Tabs.Tab value={COMPARISON} leftSection={<IconGitCompare size={16} aria-hidden />}>
            Compare
          </Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value={file?.name ?? COMPARISON}>
          {file ? (
            <FileEditor
              key={`${openings} ${file.name}`}
              file={file}
              report={reports.get(file.name)}
              onChange={(text) => put([{ ...file, text }])}
              onRemove={
                isLive(file)
                  ? undefined
                  : () => draft.change((last) => last.filter(({ name }) => name !== file.name))
              }
            />
          ) : (
            <Stack>
              <Comparison before={live} after={files} />
            </Stack>
          )}
        </Tabs.Panel>
      </Tabs>

      {asking === 'submit' && (
        <SubmitDialog
          files={files}
          basedOn={draft.basedOn}
          onDeployed={draft.discard}
          onClose={() => ask(undefined)}
        />
      )}
      {asking === 'discard' && (
        <Dialog
          title="Discard your changes"
          submitLabel="Discard them"
          action={IDLE}
          onClose={() => ask(undefined)}
          onSubmit={() => {
            draft.discard();
            setOpenings(openings + 1);
            ask(undefined);
          }}
        >
          <Text size="sm">Every file goes back to what it was before you began. This cannot be undone.</Text>
        </Dialog>
      )}
    </Page>
  );
}
