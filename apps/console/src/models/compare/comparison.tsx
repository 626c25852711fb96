import { Badge, Button, Group, Text } from '@mantine/core';
import { IconDownload, IconEqual } from '@tabler/icons-react';
import { Suspense, lazy, useMemo, useState } from 'react';
import { saveFile } from '../../api/process-api.js';
import { Empty } from '../../ui/empty.js';
import { Panel } from '../../ui/panel.js';
import { Loading } from '../../ui/query-states.js';
import { KIND_NAMES, type ModelFile } from '../catalogue.js';
import classes from './compare.module.css';
import { DifferenceList, RulesTable, SourceLines } from './difference-views.js';
import { differencesOf } from './differences.js';
import { formItems, schemaItems } from './json-items.js';
import { tablesOf } from './tables.js';
import { xmlItems } from './xml-items.js';

const Diagrams = lazy(() => import('./diagrams.js'));
const FormPreview = lazy(() => import('./form-preview.js'));

const ITEMS = { process: xmlItems, decision: xmlItems, form: formItems, 'record-type': schemaItems };

type Compared = ModelFile & { keys?: string[] };

/** Each file of `after` that differs from its counterpart in `before`. */
export function Comparison({ before, after }: { before: Compared[]; after: Compared[] }) {
  const pairs = after.map((file) => {
    const kin = before.filter(({ kind }) => kind === file.kind);
    const old = kin.find(({ keys }) => keys?.some((key) => file.keys?.includes(key)));
    return { file, old: old ?? kin.find(({ name }) => name === file.name) ?? null };
  });
  const same = pairs.filter(({ file, old }) => file.text === old?.text);
  return (
    <>
      {same.length === pairs.length && (
        <Panel>
          <Empty icon={IconEqual} title="Nothing differs">
            Every file is the same in both versions.
          </Empty>
        </Panel>
      )}
      {pairs.map(
        (pair) =>
          !same.includes(pair) && <FilePanel key={pair.file.name} before={pair.old} after={pair.file} />,
      )}
      {same.length > 0 && same.length < pairs.length && (
        <Text size="sm" c="dimmed">
          Unchanged: {same.map(({ file }) => file.name).join(', ')}
        </Text>
      )}
    </>
  );
}

/** A file as people read it. With `before`, how it differs from that; `null` says that it is new. */
export function FilePanel({ before, after }: { before?: ModelFile | null; after: ModelFile }) {
  const { kind, name, text } = after;
  const old = before?.text;
  const read = useMemo(() => {
    try {
      return {
        differences:
          before === undefined ? [] : differencesOf(old ? ITEMS[kind](old) : [], ITEMS[kind](text)),
        tables: kind === 'decision' ? tablesOf(text, old) : [],
      };
    } catch {
      // A draft may be half typed. Its text can still be compared.
      return undefined;
    }
  }, [before, kind, old, text]);
  const drawn = read && kind !== 'record-type' && (kind !== 'decision' || read.tables.length > 0);
  const [wantsSource, setWantsSource] = useState(false);
  const onlyLayout =
    old && read?.differences.length === 0 && !read.tables.some(({ rows }) => rows.some(({ how }) => how));

  const aside = (
    <Group gap="xs" wrap="nowrap" flex="none">
      {before !== undefined && (
        <Badge color={before ? 'yellow' : 'green'}>{before ? 'Changed' : 'New'}</Badge>
      )}
      {drawn && (
        <Button variant="default" size="xs" onClick={() => setWantsSource(!wantsSource)}>
          {wantsSource ? 'Hide the source' : 'Show the source'}
        </Button>
      )}
      <Button
        variant="default"
        size="xs"
        leftSection={<IconDownload size={14} aria-hidden />}
        onClick={() => saveFile(name, text)}
      >
        Download
      </Button>
    </Group>
  );
  return (
    <Panel title={`${KIND_NAMES[kind]}: ${name}`} aside={aside} flush>
      <div className={classes.parts}>
        <Suspense fallback={<Loading what={name} />}>
          {drawn && kind === 'process' && (
            <Diagrams before={old} after={text} differences={read.differences} />
          )}
          {drawn && kind === 'form' && <FormPreview key={text} name={name} text={text} />}
        </Suspense>
        {read?.tables.map((table) => (
          <RulesTable key={table.id} table={table} />
        ))}
        {read && read.differences.length > 0 && <DifferenceList name={name} differences={read.differences} />}
        {onlyLayout && (
          <Text size="sm" c="dimmed" px={20} py="sm">
            Only its layout differs.
          </Text>
        )}
        {(wantsSource || !drawn) && <SourceLines name={name} before={old} after={text} />}
      </div>
    </Panel>
  );
}
