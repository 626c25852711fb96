import { expect, test } from '@jest/globals';
import { Metrics, gauges } from './metrics.js';

const healthy = gauges(
  'healthy',
  { depth: 'A depth.', by_list: 'By list.', of_none: 'Of none.' },
  async () => ({
    depth: 3,
    by_list: [{ labels: { list: 'a"b' }, value: 2 }],
    of_none: [],
  }),
);
const samples = async (metrics) =>
  (await metrics.text()).split('\n').filter((line) => /^countersign_(?!alerts)/.test(line));

test('a source that fails loses its gauges and is said to be down, and the others are served', async () => {
  let failing = false;
  const flaky = gauges('flaky', { age: 'An age.' }, async () =>
    failing ? Promise.reject(new Error()) : { age: 0 },
  );
  const metrics = new Metrics([healthy, flaky]);
  expect(await samples(metrics)).toContain('countersign_age 0');
  failing = true;
  expect(await samples(metrics)).toEqual([
    'countersign_depth 3',
    'countersign_by_list{list="a\\"b"} 2',
    'countersign_source_up{source="healthy"} 1',
    'countersign_source_up{source="flaky"} 0',
  ]);
});

test('a source that hangs holds up no scrape, and is not asked again meanwhile', async () => {
  let reads = 0;
  const metrics = new Metrics([gauges('hanging', {}, () => new Promise(() => reads++))], 5);
  const keepAlive = setInterval(() => undefined, 1_000);
  for (let scrape = 0; scrape < 3; scrape++)
    expect(await samples(metrics)).toEqual(['countersign_source_up{source="hanging"} 0']);
  clearInterval(keepAlive);
  expect(reads).toBe(1);
});
