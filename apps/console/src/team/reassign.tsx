import { path } from '@countersign/client';
import { Button, NativeSelect } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useAction } from '../api/action.js';
import { useProcessApi } from '../api/process-api.js';
import type { TaskHead } from '../api/shapes.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Dialog } from '../ui/dialog.js';
import { useLoad } from './load.js';
import { usePeople, type Colleague } from './people.js';

interface Props {
  tasks: TaskHead[];
  variant?: 'default' | 'filled';
  onDone?: () => void;
}

export function useMayReassign(): boolean {
  const { person } = useSignedIn();
  return holds(person, Roles.supervisors) && !holds(person, Roles.auditors);
}

export function Reassign({ tasks, variant = 'default', onDone }: Props) {
  const [opened, { open, close }] = useDisclosure();
  if (!useMayReassign()) return null;
  return (
    <>
      <Button variant={variant} size="xs" aria-keyshortcuts="r" onClick={open}>
        Reassign
      </Button>
      {opened && <Choice tasks={tasks} onDone={onDone} onClose={close} />}
    </>
  );
}

function Choice({ tasks, onDone, onClose }: Props & { onClose: () => void }) {
  const api = useProcessApi();
  const loads = useLoad().data?.people;
  const offered = usePeople()
    .filter((person) => tasks.every((task) => couldDo(person, task)))
    .map(({ subject, name }) => {
      const open = loads?.find((load) => load.name === subject)?.open ?? 0;
      return { value: subject, label: `${name ?? subject}${loads ? ` · has ${open}` : ''}` };
    })
    .sort((one, other) => one.label.localeCompare(other.label));

  const reassign = useAction(
    async (assignee: string | null) => {
      const refusals: string[] = [];
      for (const { id } of tasks) {
        await api
          .send('PUT', path`runtime/tasks/${id}`, { body: { assignee } })
          .catch((error: unknown) => refusals.push((error as Error).message));
      }
      if (refusals.length === 0) return;
      const moved = `${tasks.length - refusals.length} of ${tasks.length} were reassigned.`;
      throw new Error([...(tasks.length > 1 ? [moved] : []), ...new Set(refusals)].join(' '));
    },
    () => {
      onClose();
      onDone?.();
    },
  );
  return (
    <Dialog
      title={tasks.length > 1 ? `Reassign ${tasks.length} tasks` : 'Reassign this task'}
      submitLabel="Reassign"
      action={reassign}
      onSubmit={(fields) => reassign.mutate((fields.get('assignee') as string) || null)}
      onClose={onClose}
    >
      <NativeSelect
        name="assignee"
        label="Give to"
        description="Those who may do it, and have opened the console before."
        data={[{ value: '', label: 'Nobody: offer it to its group again' }, ...offered]}
        data-autofocus
      />
    </Dialog>
  );
}

/** Only narrows the list. The service checks again, when it is assigned and when it is done. */
function couldDo(
  { subject, roles }: Colleague,
  { candidateUsers, candidateGroups, excludedUsers }: TaskHead,
): boolean {
  if (excludedUsers.includes(subject) || roles.includes(Roles.auditors)) return false;
  return (
    candidateUsers.length + candidateGroups.length === 0 ||
    candidateUsers.includes(subject) ||
    candidateGroups.some((group) => roles.includes(group))
  );
}
