import { importSource } from '../source.js';

/** What the teardown must stop, and what it must report as left out. */
export const session = { stacks: [], leftOut: [] };

/** Starts the servers that no COUNTERSIGN_TEST_* variable points at yet, once for the whole run. */
export default async function startTestServers() {
  const { startStack, findChromium } = await importSource('libs/local-stack/src/index.ts');
  // Many tests provoke errors on purpose, and their log lines would bury the results.
  process.env.COUNTERSIGN_LOG_LEVEL ??= 'fatal';
  const start = async (part) => {
    const stack = await startStack({ parts: [part], onProgress: reportInstalls });
    session.stacks.push(stack);
    return stack;
  };

  const outcomes = await Promise.allSettled([
    provide('POSTGRES_URL', async () => (await start('postgres')).urls.postgres),
    provide('KAFKA_BROKERS', async () => {
      const { urls, secrets } = await start('kafka');
      process.env.COUNTERSIGN_TEST_KAFKA_SASL_BROKERS = urls.kafkaSasl;
      process.env.COUNTERSIGN_TEST_KAFKA_PASSWORD = secrets.kafkaPassword;
      return urls.kafka;
    }).catch(leaveOut('Kafka')),
    provide('CHROMIUM', () => {
      const browser = findChromium();
      if (browser) return browser;
      throw new Error(
        'No Chromium or Chrome was found. Install one, or set COUNTERSIGN_TEST_CHROMIUM to its path.',
      );
    }).catch(leaveOut('a browser')),
  ]);

  const failure = outcomes.find(({ status }) => status === 'rejected');
  if (failure) {
    await stopTestServers();
    throw failure.reason;
  }
}

export async function stopTestServers() {
  await Promise.all(session.stacks.splice(0).map((stack) => stack.stop()));
}

async function provide(name, obtain) {
  process.env[`COUNTERSIGN_TEST_${name}`] ||= await obtain();
}

/** A developer's machine may lack these. Continuous integration may not. */
const leaveOut = (need) => (error) => {
  if (process.env.CI === 'true') throw error;
  session.leftOut.push(`The tests that need ${need} DID NOT RUN. ${error.message}`);
};

function reportInstalls(message) {
  if (!message.endsWith('is ready')) console.error(message);
}
