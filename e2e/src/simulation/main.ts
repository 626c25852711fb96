import { startStack } from '@countersign/local-stack';
import { positiveWholeNumber } from '@countersign/runtime';
import { Command, Option } from 'commander';
import { bundleMutant } from './mutants/bundle-mutant.js';
import { catchMutant } from './mutants/catch-mutant.js';
import { MUTANTS } from './mutants/mutants.js';
import { describeResult, describeTally } from './report.js';
import { createSimulationDatabase } from './simulation-database.js';
import { simulate, type Result } from './simulator.js';

const DEFAULT_SEEDS = 1_000;
/** A mutant that is expected to survive is not worth the whole search. */
const SEEDS_FOR_A_REDUNDANT_CHECK = 20;

const options = new Command('npm run simulate --')
  .option(
    '--seed <number>',
    'the first seed; without --seeds, play it alone and print its schedule',
    positiveWholeNumber,
  )
  .option(
    '--seeds <count>',
    `how many seeds to play, or to try on each mutant (default: ${DEFAULT_SEEDS})`,
    positiveWholeNumber,
  )
  .option('--mutants', 'check that some seed catches each mutant')
  .addOption(
    new Option('--mutant <name>', 'play the seeds on one mutant')
      .choices(MUTANTS.map(({ name }) => name))
      .conflicts('mutants'),
  )
  .parse()
  .opts<{ seed?: number; seeds?: number; mutants?: true; mutant?: string }>();

const first = options.seed ?? 1;
const count = options.seeds ?? (options.seed === undefined ? DEFAULT_SEEDS : 1);

// An interrupt ends the run after its present scenario, so that the database is dropped.
const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());

const stack = process.env.COUNTERSIGN_TEST_POSTGRES_URL
  ? undefined
  : await startStack({ parts: ['postgres'] });
try {
  const database = await createSimulationDatabase(stack?.urls.postgres);
  const passed = await (options.mutants ? huntMutants : playSeeds)(database.url).finally(() =>
    database.drop(),
  );
  process.exitCode = passed && !interruption.signal.aborted ? 0 : 1;
} finally {
  await stack?.stop();
}

async function playSeeds(url: string): Promise<boolean> {
  const mutant = MUTANTS.find(({ name }) => name === options.mutant);
  const tally: Result['tally'] = {};
  let played = 0;
  for await (const result of (mutant ? await bundleMutant(mutant) : simulate)(url, seeds(count))) {
    if (result.failure || count === 1) {
      console.log(describeResult(result, mutant?.name));
      return !result.failure;
    }
    for (const [what, times] of Object.entries(result.tally)) tally[what] = (tally[what] ?? 0) + times;
    if (++played % 100 === 0) console.error(`${played} of ${count} seeds`);
  }
  console.log(describeTally(tally));
  console.log(`${played} seeds from ${first} break nothing, in ${Math.round(process.uptime())} s.`);
  return true;
}

async function huntMutants(url: string): Promise<boolean> {
  let passed = true;
  for (const mutant of MUTANTS) {
    const { name, redundant = false } = mutant;
    const caught = await catchMutant(url, mutant, seeds(redundant ? SEEDS_FOR_A_REDUNDANT_CHECK : count));
    if (interruption.signal.aborted) break;
    const survives = redundant ? 'survives, as a redundant check should' : 'SURVIVES';
    const verdict = caught?.failure ? `seed ${caught.seed} breaks "${caught.failure.check}"` : survives;
    console.log(`${name.padEnd(24)} ${verdict}`);
    passed &&= redundant === (caught === undefined);
  }
  return passed;
}

function* seeds(howMany: number): Generator<number> {
  for (let seed = first; seed < first + howMany && !interruption.signal.aborted; seed++) yield seed;
}
