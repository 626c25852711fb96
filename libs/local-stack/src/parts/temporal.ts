import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { LOOPBACK } from '../processes/ports.js';
import { findTemporal } from '../programs/programs.js';
import { httpUrl } from '../stack/addresses.js';
import { probeHttp, type Part } from './part.js';

const SEARCH_ATTRIBUTES = ['CorrelationId', 'SagaStatus', 'SagaStep', 'Currency'];

/** A commit appends to one file and flushes it once, and is as durable as with the default journal. */
const PRAGMAS = { journal_mode: 'WAL', synchronous: 'FULL' };

const DYNAMIC_CONFIG = {
  // One server has no load to spread, and a task would only be forwarded between partitions.
  'matching.numTaskqueueReadPartitions': 1,
  'matching.numTaskqueueWritePartitions': 1,
  // At the default of 20, every task waits about 50 ms to be dispatched.
  'history.transferProcessorMaxPollRPS': 1000,
  // As on a cluster. The development server would read the search attributes' definitions from its store 11 times a payment.
  'system.forceSearchAttributesCacheRefreshOnRead': false,
  // So that a new server soon knows them.
  'system.namespaceCacheRefreshInterval': '500ms',
  // By default no timer fires in less than a second.
  'history.timerProcessorMaxTimeShift': '10ms',
};

export const temporal: Part = {
  title: 'Temporal',
  logName: 'temporal',
  listeners: ['temporal', 'temporalWeb', 'temporalHttp', 'temporalMetrics'],

  async prepare(site) {
    const { ports, urls } = site;
    const command = await findTemporal(site);
    const home = join(site.folder, 'temporal');
    await mkdir(home, { recursive: true, mode: 0o700 });
    return {
      command,
      args: [
        ...['server', 'start-dev', '--disable-config-file', '--disable-config-env'],
        // The name ends up in a URI, so it is given from its folder, whose path may hold any character.
        '--db-filename=temporal.db',
        `--ip=${LOOPBACK}`,
        `--port=${ports.temporal}`,
        `--ui-port=${ports.temporalWeb}`,
        `--http-port=${ports.temporalHttp}`,
        `--metrics-port=${ports.temporalMetrics}`,
        ...SEARCH_ATTRIBUTES.map((name) => `--search-attribute=${name}=Keyword`),
        ...Object.entries(PRAGMAS).map(([name, value]) => `--sqlite-pragma=${name}=${value}`),
        ...Object.entries(DYNAMIC_CONFIG).map(
          ([name, value]) => `--dynamic-config-value=${name}=${JSON.stringify(value)}`,
        ),
      ],
      options: { cwd: home },
      stopSignal: 'SIGINT',
      async probe() {
        // The server registers the attributes after it has begun to answer, and until then refuses this query.
        const query = encodeURIComponent(SEARCH_ATTRIBUTES.map((name) => `${name} = "x"`).join(' AND '));
        await probeHttp(
          `${httpUrl(ports.temporalHttp)}/api/v1/namespaces/default/workflow-count?query=${query}`,
        );
        await probeHttp(urls.temporalWeb);
      },
    };
  },
};
