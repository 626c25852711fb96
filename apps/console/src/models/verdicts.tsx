import { path } from '@countersign/client';
import { Button, Checkbox, Text, Textarea } from '@mantine/core';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'react-router';
import { useProcessApi } from '../api/process-api.js';
import { Roles, holds, type Person } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Dialog } from '../ui/dialog.js';
import { returnToTop } from '../ui/page.js';
import { CATALOGUE, type WholeChange } from './catalogue.js';

const isJudge = (person: Person) => holds(person, Roles.modellers, Roles.supervisors);

export function whyNotApprove(change: WholeChange, person: Person): string | undefined {
  if (change.overtaken.length > 0) {
    return `Another version of ${change.overtaken.join(', ')} has gone live since, and this would undo it. Make the change again from the live version.`;
  }
  if (change.deployedBy === person.subject)
    return 'You made this change, so somebody else approves it: another modeller, or a supervisor.';
  if (!isJudge(person)) return 'A second modeller or a supervisor approves it.';
  if (change.dependencies.some(({ deployedBy }) => deployedBy === person.subject))
    return 'It depends on your own work, which somebody else approves.';
  return undefined;
}

/** What the person who is signed in may do with a change. */
export function Verdicts({ change }: { change: WholeChange }) {
  const { person } = useSignedIn();
  const api = useProcessApi();
  const queries = useQueryClient();
  const [asking, ask] = useState<'approve' | 'refuse' | 'withdraw'>();
  const route = path`repository/deployments/${change.id}`;
  const action = useMutation({
    mutationFn: (body: object | undefined) => api.send(body ? 'POST' : 'DELETE', route, { body }),
    onSettled: () => queries.invalidateQueries({ queryKey: [CATALOGUE] }),
  });
  const onClose = () => {
    ask(undefined);
    action.reset();
  };
  const send = (body?: object) =>
    action.mutate(body, {
      onSuccess() {
        onClose();
        requestAnimationFrame(returnToTop);
      },
    });

  const { state, dependencies } = change;
  const proposed = state === 'proposed';
  const own = change.deployedBy === person.subject;
  const approvable = (proposed || (state === 'live' && !change.approved)) && !whyNotApprove(change, person);
  return (
    <>
      {state !== 'live' && holds(person, Roles.modellers) && (own || !proposed) && (
        <Button variant="default" component={Link} to="edit">
          Edit a copy
        </Button>
      )}
      {proposed && isJudge(person) && (
        <Button variant="default" onClick={() => ask(own ? 'withdraw' : 'refuse')}>
          {own ? 'Withdraw' : 'Refuse'}
        </Button>
      )}
      {approvable && <Button onClick={() => ask('approve')}>Approve</Button>}

      {asking === 'approve' && (
        <Dialog
          title="Approve this change"
          submitLabel={proposed ? 'Approve and go live' : 'Approve it'}
          {...{ action, onClose }}
          onSubmit={(fields) => send({ action: 'approve', including: fields.getAll('including') })}
        >
          <Text size="sm">
            {proposed
              ? 'It goes live at once, with no restart.'
              : 'From now on it may answer and start sagas, and a change to it needs a second person.'}{' '}
            The audit trail records you as its approver.
          </Text>
          {dependencies.map(({ id, keys }) => (
            <Checkbox
              key={id}
              name="including"
              value={id}
              required
              label={`I have read ${keys.join(', ')} too`}
            />
          ))}
        </Dialog>
      )}
      {asking === 'refuse' && (
        <Dialog
          title="Refuse this change"
          submitLabel="Refuse it"
          {...{ action, onClose }}
          onSubmit={(fields) => send({ action: 'refuse', reason: fields.get('reason') })}
        >
          <Textarea
            name="reason"
            label="Reason"
            description="Its author reads this."
            required
            rows={3}
            maxLength={4000}
            data-autofocus
          />
        </Dialog>
      )}
      {asking === 'withdraw' && (
        <Dialog
          title="Withdraw this change"
          submitLabel="Withdraw it"
          {...{ action, onClose }}
          onSubmit={() => send()}
        >
          <Text size="sm">It will never run. You can still edit a copy of it.</Text>
        </Dialog>
      )}
    </>
  );
}
