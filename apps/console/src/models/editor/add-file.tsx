import { decodeText } from '@countersign/bpmn';
import { Button, Menu, TextInput } from '@mantine/core';
import { useFileDialog } from '@mantine/hooks';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';
import { Dialog } from '../../ui/dialog.js';
import { KIND_NAMES, type Kind, type ModelFile } from '../catalogue.js';
import { NEW_FILES, kindOf } from './new-files.js';

/** Adds a new file to a draft, or files from the computer, each of which replaces any of its name. */
export function AddFile({ taken, onAdd }: { taken: string[]; onAdd: (files: ModelFile[]) => void }) {
  const [kind, setKind] = useState<Kind>();
  const [error, setError] = useState<Error | null>(null);
  const picker = useFileDialog({
    accept: '.bpmn,.xml,.dmn,.form,.json',
    resetOnOpen: true,
    onChange: (picked) =>
      void Promise.all([...(picked ?? [])].map(read)).then((files) => files.length > 0 && onAdd(files)),
  });
  const close = () => {
    setKind(undefined);
    setError(null);
  };
  const create = (file: ModelFile) => {
    if (taken.includes(file.name)) {
      setError(new Error(`There is a file named ${file.name} already.`));
    } else {
      onAdd([file]);
      close();
    }
  };

  return (
    <>
      <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <Button variant="default" leftSection={<IconPlus size={16} aria-hidden />}>
            Add a file
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries(KIND_NAMES).map(([each, name]) => (
            <Menu.Item key={each} onClick={() => setKind(each as Kind)}>
              New {name.toLowerCase()}
            </Menu.Item>
          ))}
          <Menu.Item onClick={picker.open}>From this computer</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {kind && (
        <Dialog
          title={`New ${KIND_NAMES[kind].toLowerCase()}`}
          submitLabel="Add it"
          action={{ isPending: false, error }}
          onSubmit={(fields) => create(NEW_FILES[kind](fields.get('key') as string))}
          onClose={close}
        >
          <TextInput
            name="key"
            label="Key"
            description="What a model calls it by: a letter, and then letters, digits, dots and dashes."
            pattern="[A-Za-z][\w.\-]*"
            maxLength={100}
            required
            data-autofocus
          />
        </Dialog>
      )}
    </>
  );
}

async function read(file: File): Promise<ModelFile> {
  return {
    name: file.name,
    kind: kindOf(file.name),
    text: decodeText(new Uint8Array(await file.arrayBuffer())),
  };
}
