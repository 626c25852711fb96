import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { IconEqual, IconEqualNot } from '@tabler/icons-react';
import { useState } from 'react';
import { labelOf } from '../format/words.js';
import { Detail, Details } from '../ui/details.js';
import { Panel } from '../ui/panel.js';
import type { Match } from './facts.js';
import { markWords } from './mark-words.js';
import classes from './matches.module.css';
import { isLong } from './values.js';

const SHOWN = 3;

const FIELDS = new Map([
  ['creditorName', 'Creditor’s name'],
  ['debtorHolder', 'Holder of the debtor’s account'],
  ['creditorHolder', 'Holder of the creditor’s account'],
  ['creditorAgent', 'Creditor’s bank'],
  ['remittance', 'Remittance text'],
]);

const LIKENESSES = new Map([
  ['spelling', 'is spelt nearly like'],
  ['sound', 'sounds like'],
  ['script', 'is another script for'],
  ['joined', 'is, but for spaces,'],
  ['initial', 'shares an initial with'],
  ['shortened', 'is a longer or shorter form of'],
  ['variant', 'is another form of'],
  ['number', 'is in the same series as'],
]);

export function Matches({ matches }: { matches: Match[] }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? matches : matches.slice(0, SHOWN);
  return (
    <Panel title={matches.length === 1 ? 'Watchlist match' : `${matches.length} watchlist matches`}>
      <Stack gap="xl">
        {shown.map((match, index) => (
          <Comparison key={index} match={match} />
        ))}
        {shown.length < matches.length && (
          <Button variant="light" onClick={() => setWhole(true)}>
            Show {matches.length - shown.length} more
          </Button>
        )}
      </Stack>
    </Panel>
  );
}

function Comparison({ match }: { match: Match }) {
  const { words = [], evidence = [], matchedWords, matchedName } = match;
  const isAlias = matchedName !== match.entryName;
  const inexact = words.filter(({ how }) => LIKENESSES.has(how));
  return (
    <Stack gap="sm">
      <div className={classes.pair}>
        <Name
          label={
            match.field === 'name'
              ? 'As typed'
              : `In the payment · ${FIELDS.get(match.field) ?? labelOf(match.field)}`
          }
          text={match.screenedText}
          words={[...matchedWords, ...words.map(({ screened }) => screened)]}
        />
        <Name
          label={isAlias ? 'On the list · Alias' : 'On the list'}
          text={matchedName}
          words={words.length > 0 ? words.map(({ listed }) => listed) : matchedWords}
        />
      </div>
      {inexact.length > 0 && (
        <Text size="sm" c="dimmed">
          {inexact.map(({ screened, how, listed }, index) => (
            <span key={index}>
              “<bdi>{screened}</bdi>” {LIKENESSES.get(how)} “<bdi>{listed}</bdi>”.{' '}
            </span>
          ))}
        </Text>
      )}
      {evidence.map(({ kind, agrees, screened, listed }, index) => (
        <Group key={index} gap="2px 8px">
          <Badge
            color={agrees ? 'red' : 'green'}
            leftSection={agrees ? <IconEqual size={13} /> : <IconEqualNot size={13} />}
          >
            {labelOf(kind)} {agrees ? 'agrees' : 'differs'}
          </Badge>
          <span>
            <bdi>{screened}</bdi> here, <bdi>{listed}</bdi> on the list
          </span>
        </Group>
      ))}
      <Entry match={match} />
    </Stack>
  );
}

function Entry({ match }: { match: Match }) {
  const { kind, birthDates, nationalities, addresses, identifiers, weakAliases, remarks } =
    match.entryDetails ?? {};
  const described = {
    'Listed as': match.matchedName !== match.entryName ? match.entryName : undefined,
    Kind: kind && labelOf(kind),
    Born: birthDates?.join(', ').replaceAll('/', ' to '),
    Nationality: nationalities?.join(', '),
    Identifiers: identifiers?.map(({ type, value }) => `${type} ${value}`).join('; '),
    Addresses: addresses?.join('; '),
    'Also known as': match.entryAliases?.filter((alias) => alias !== match.matchedName).join('; '),
    'Weak aliases': weakAliases?.join('; '),
    Remarks: remarks,
  };
  return (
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
      {Object.entries(described).map(([label, text]) => (
        <Detail key={label} label={label} wide={isLong(text)}>
          {text}
        </Detail>
      ))}
    </Details>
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
