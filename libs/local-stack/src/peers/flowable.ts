import { join } from 'node:path';
import { packageRoot } from '@countersign/runtime/light';
import { probeHttp } from '../parts/part.js';
import { LOOPBACK, freePortBase } from '../processes/ports.js';
import { SupervisedProcess } from '../processes/supervised-process.js';
import { findFlowable } from '../programs/programs.js';
import type { Progress } from '../progress.js';

export interface FlowableOptions extends Progress {
  /** An empty PostgreSQL database, in which Flowable creates its tables. */
  databaseUrl: string;
  logFile: string;
  /** Without its executor, jobs and timers run only when a client says so. */
  runsJobs: boolean;
}

export interface Flowable {
  /** It serves `/process-api` and `/external-job-api`, and acts as the user named by the header `X-User`. */
  url: string;
  pid: number | undefined;
  stop(): Promise<void>;
}

/** Starts Flowable on loopback, as a peer to compare with. `infra/flowable` has its version and its settings. */
export async function startFlowable(options: FlowableOptions): Promise<Flowable> {
  const { java, classPath } = await findFlowable(options);
  const { host, pathname, username, password } = new URL(options.databaseUrl);
  const port = await freePortBase();
  const url = `http://${LOOPBACK}:${port}`;
  const flowable = new SupervisedProcess(
    'Flowable',
    {
      command: java,
      args: ['-Xmx1g', '-cp', classPath, 'Peer.java'],
      options: {
        cwd: join(packageRoot(), 'infra', 'flowable'),
        env: {
          SERVER_PORT: String(port),
          SPRING_DATASOURCE_URL: `jdbc:postgresql://${host}${pathname}`,
          SPRING_DATASOURCE_USERNAME: decodeURIComponent(username),
          SPRING_DATASOURCE_PASSWORD: decodeURIComponent(password),
          FLOWABLE_ASYNCEXECUTORACTIVATE: String(options.runsJobs),
        },
      },
      stopSignal: 'SIGTERM',
      probe: () => probeHttp(`${url}/process-api/management/engine`),
    },
    options.logFile,
    options,
  );
  await flowable.start().catch(async (error: unknown) => {
    await flowable.stop();
    throw error;
  });
  return { url, pid: flowable.pid, stop: () => flowable.stop() };
}
