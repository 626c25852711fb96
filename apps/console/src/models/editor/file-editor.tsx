import type { Report } from '@countersign/lint';
import { Button, Group, Stack, Textarea } from '@mantine/core';
import { Suspense, lazy, useState, type ReactNode } from 'react';
import { saveFile } from '../../api/process-api.js';
import { Notice } from '../../ui/notice.js';
import { Panel } from '../../ui/panel.js';
import { Loading } from '../../ui/query-states.js';
import { Tiles } from '../../ui/stats.js';
import { KIND_NAMES, type ModelFile } from '../catalogue.js';
import './editor.css';
import { Findings, Transactions, type Pointer } from './findings.js';

export interface EditorProps {
  /** It is read once. */
  text: string;
  report: Report | undefined;
  /** What the modeller has picked in the lists below the editor. */
  pointer: Pointer | undefined;
  onChange: (text: string) => void;
  onFailure: (error: Error) => void;
}

const EDITORS = {
  process: lazy(() => import('./diagram/diagram-editor.js')),
  decision: lazy(() => import('./decision/decision-editor.js')),
  form: lazy(() => import('./form/form-editor.js')),
  'record-type': undefined,
};

interface Props extends Pick<EditorProps, 'report' | 'onChange'> {
  file: ModelFile;
  onRemove: (() => void) | undefined;
}

/** One file in the editor for its kind, or as text, which reaches whatever that editor does not. */
export function FileEditor({ file: { name, kind, text }, report, onChange, onRemove }: Props) {
  const [wantsText, setWantsText] = useState(false);
  const [failure, onFailure] = useState<Error>();
  const [pointer, point] = useState<Pointer>();
  const Editor = EDITORS[kind];
  const asText = wantsText || !!failure || !Editor;
  const switchOver = () => {
    setWantsText(!asText);
    onFailure(undefined);
  };

  const tools = (
    <Group gap="xs" flex="none">
      {Editor && <Tool onClick={switchOver}>{asText ? 'Edit visually' : 'Edit as text'}</Tool>}
      <Tool onClick={() => saveFile(name, text)}>Download</Tool>
      {onRemove && <Tool onClick={onRemove}>Remove</Tool>}
    </Group>
  );
  return (
    <Stack>
      {failure && (
        <Notice tone="yellow" title="This file can be edited only as text">
          {failure.message}
        </Notice>
      )}
      <Panel title={KIND_NAMES[kind]} aside={tools} flush>
        {asText ? (
          <Textarea
            aria-label={`Text of ${name}`}
            variant="unstyled"
            classNames={{ input: 'model-text' }}
            spellCheck={false}
            value={text}
            onChange={(event) => onChange(event.currentTarget.value)}
          />
        ) : (
          <Suspense fallback={<Loading what="the editor" />}>
            <Editor {...{ text, report, pointer, onChange, onFailure }} />
          </Suspense>
        )}
      </Panel>
      {report && (
        <Tiles min={420}>
          <Findings findings={report.findings} onPoint={point} />
          {kind === 'process' && <Transactions report={report} pointer={pointer} onPoint={point} />}
        </Tiles>
      )}
    </Stack>
  );
}

function Tool(props: { onClick: () => void; children: ReactNode }) {
  return <Button variant="default" size="xs" {...props} />;
}
