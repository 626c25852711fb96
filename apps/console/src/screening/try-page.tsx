import { Button, Group, TextInput } from '@mantine/core';
import { IconUserSearch } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { Matches } from '../facts/matches.js';
import { Empty } from '../ui/empty.js';
import { Failure, Notice } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { ScreeningFrame } from './screening-frame.js';

export function TryPage() {
  const call = useClient();
  const screen = useMutation({
    mutationFn(fields: FormData) {
      const [name = '', birthDate, identifier] = ['name', 'birthDate', 'identifier'].map((field) =>
        (fields.get(field) as string).trim(),
      );
      return call(({ screening }) =>
        screening.screen({ name, birthDate, identifiers: identifier ? [identifier] : [] }),
      );
    },
  });
  const { data } = screen;
  return (
    <ScreeningFrame>
      <Panel>
        <form
          autoComplete="off"
          onSubmit={(event) => {
            event.preventDefault();
            screen.mutate(new FormData(event.currentTarget));
          }}
        >
          <Group align="end">
            <TextInput name="name" label="Name" required maxLength={1_000} dir="auto" flex="3 1 260px" />
            <TextInput name="birthDate" label="Birth date" type="date" flex="1 1 150px" />
            <TextInput name="identifier" label="Passport or other number" maxLength={256} flex="1 1 190px" />
            <Button type="submit" loading={screen.isPending}>
              Screen
            </Button>
          </Group>
        </form>
      </Panel>
      <Failure error={screen.error} />
      {screen.isIdle && (
        <Empty icon={IconUserSearch} title="See what a name would match">
          It is screened as a payment’s creditor would be. No clearance is used, and nothing is recorded.
        </Empty>
      )}
      {data && (
        <Notice tone={data.hit ? 'red' : 'green'} title={data.hit ? 'A hit' : 'No hit'}>
          {data.hit ? 'A payment to this name would go to review.' : 'No list in force has a name like this.'}
        </Notice>
      )}
      {data?.hit && <Matches matches={data.matches} />}
    </ScreeningFrame>
  );
}
