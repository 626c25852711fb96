import { Badge, Stack, Text } from '@mantine/core';
import { labelOf } from '../format/words.js';
import { Detail, Details } from '../ui/details.js';
import { Panel } from '../ui/panel.js';
import type { Match } from './facts.js';
import { markWords } from './mark-words.js';
import classes from './matches.module.css';

const FIELDS = new Map([
  ['creditorName', 'Creditor’s name'],
  ['debtorHolder', 'Holder of the debtor’s account'],
  ['creditorHolder', 'Holder of the creditor’s account'],
  ['creditorAgent', 'Creditor’s bank'],
  ['remittance', 'Remittance text'],
]);

export function Matches({ matches }: { matches: Match[] }) {
  return (
    <Panel title={matches.length === 1 ? 'Watchlist match' : `${matches.length} watchlist matches`}>
      <Stack gap="xl">
        {matches.map((match, index) => (
          <Comparison key={index} match={match} />
        ))}
      </Stack>
    </Panel>
  );
}

function Comparison({ match }: { match: Match }) {
  const isAlias = match.matchedName !== match.entryName;
  return (
    <Stack>
      <div className={classes.pair}>
        <Name
          label={`In the payment · ${FIELDS.get(match.field) ?? labelOf(match.field)}`}
          text={match.screenedText}
          words={match.matchedWords}
        />
        <Name
          label={isAlias ? 'On the list · Alias' : 'On the list'}
          text={match.matchedName}
          words={match.matchedWords}
        />
      </div>
      <Details>
        <Detail label="Similarity">{`${Math.floor(match.score * 100 + 1e-9)}%`}</Detail>
        <Detail label="List entry">{`${match.entryId} in ${match.source}, version ${match.listVersion}`}</Detail>
        {match.programmes.length > 0 && (
          <Detail label="Programmes">
            {match.programmes.map((programme) => (
              <Badge key={programme} color="gray" mr={4}>
                {programme}
              </Badge>
            ))}
          </Detail>
        )}
        {isAlias && <Detail label="Listed as">{match.entryName}</Detail>}
      </Details>
    </Stack>
  );
}

function Name({ label, text, words }: { label: string; text: string; words: string[] }) {
  return (
    <div>
      <Text size="xs" fw={500} c="dimmed" mb={6}>
        {label}
      </Text>
      <Text fz={17} fw={550} dir="auto">
        {markWords(text, words).map((part, index) =>
          part.marked ? <mark key={index}>{part.text}</mark> : part.text,
        )}
      </Text>
    </div>
  );
}
