import { Group, Kbd, Modal, Stack, Switch, Title, UnstyledButton } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconKeyboard } from '@tabler/icons-react';
import { Tiles } from '../ui/stats.js';
import classes from './shell.module.css';
import { useShortcutsWanted } from './shortcuts.js';

const KEYS = {
  'In the inbox': {
    'j k': 'Next row, previous row',
    Enter: 'Open the row',
    n: 'Take the next case',
    '1 2 3 4 5': 'Change the view',
    '/': 'Search',
    f: 'Filter by cause',
    s: 'Sort',
    '[ ]': 'Turn the page',
    x: 'Select the row',
    r: 'Reassign the selection',
  },
  'On a case or a task': {
    d: 'Go to the form',
    'Ctrl Enter': 'Submit what you typed',
    Esc: 'Leave a field',
    t: 'Take, or give back',
    c: 'Comment',
    a: 'Attach a file',
    q: 'Ask for information',
    r: 'Reassign',
    n: 'Take the next case',
    u: 'Back to the inbox',
  },
};

export function ShortcutsHelp() {
  const [opened, { open, close }] = useDisclosure();
  const [wanted, setWanted] = useShortcutsWanted();
  return (
    <>
      <UnstyledButton className={classes.help} aria-label="Shortcuts" aria-keyshortcuts="?" onClick={open}>
        <IconKeyboard size={19} stroke={1.75} aria-hidden />
        <span>Shortcuts</span>
      </UnstyledButton>
      <Modal opened={opened} onClose={close} title="Keyboard shortcuts" size={680}>
        <Tiles min={260}>
          {Object.entries(KEYS).map(([place, keys]) => (
            <Stack key={place} gap={8} pr="sm">
              <Title order={3}>{place}</Title>
              {Object.entries(keys).map(([pressed, does]) => (
                <Group key={pressed} gap={4} wrap="nowrap">
                  <span className={classes.does}>{does}</span>
                  {pressed.split(' ').map((key) => (
                    <Kbd key={key}>{key}</Kbd>
                  ))}
                </Group>
              ))}
            </Stack>
          ))}
        </Tiles>
        <Switch
          mt="xl"
          label="Use single-key shortcuts"
          checked={wanted}
          onChange={({ target }) => setWanted(target.checked)}
        />
      </Modal>
    </>
  );
}
