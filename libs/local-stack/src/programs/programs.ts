import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { packageRoot } from '@countersign/runtime/light';
import { execute } from '../processes/execute.js';
import type { Account } from '../processes/unprivileged.js';
import type { Progress } from '../progress.js';
import { cacheFolder, installOnce } from './cache.js';
import { findProgram, type Program } from './find-program.js';
import { isExecutable, onPath } from './search-path.js';

const POSTGRES: Program = {
  title: 'PostgreSQL 18',
  executable: 'postgres',
  environment: 'postgresql',
  versionPattern: /\(PostgreSQL\) (\d+)/,
  oldestVersion: [18, 0],
};

const TEMPORAL: Program = {
  title: 'Temporal CLI 1.7',
  executable: 'temporal',
  environment: 'temporal',
  // Some builds do not know their own version, but all know the server's.
  versionPattern: /Server (\d+)\.(\d+)/,
  oldestVersion: [1, 31],
};

const JAVA: Program = {
  title: 'Java 25',
  executable: 'java',
  environment: 'java',
  versionPattern: /^(?:openjdk|java) (\d+)/m,
  oldestVersion: [25, 0],
};

const MAVEN: Program = {
  title: 'Maven',
  executable: 'mvn',
  environment: 'maven',
  versionPattern: /Apache Maven (\d+)\.(\d+)/,
  oldestVersion: [3, 10],
};

export const findTemporal = (progress: Progress) => findProgram(TEMPORAL, progress);

/** The folder of PostgreSQL's programs. */
export async function findPostgres(account: Account | undefined, progress: Progress): Promise<string> {
  return dirname(await realpath(await findProgram({ ...POSTGRES, account }, progress)));
}

/** Java, and the class path of an Apache Kafka broker. */
export const findKafka = (progress: Progress) => findWithMaven('kafka', 'Apache Kafka', progress);

/** Java, and the class path of Flowable's REST application. */
export const findFlowable = (progress: Progress) => findWithMaven('flowable', 'Flowable', progress);

async function findWithMaven(
  name: string,
  title: string,
  progress: Progress,
): Promise<{ java: string; classPath: string }> {
  const java = await findProgram(JAVA, progress);
  const recipe = join(packageRoot(), 'infra', name, 'pom.xml');
  const installer = async () => {
    const maven = await findProgram(MAVEN, progress);
    const env = { ...process.env, JAVA_HOME: await javaHome(java) };
    return (folder: string) =>
      execute(
        maven,
        [
          ...['--batch-mode', '--quiet', '--strict-checksums', '--file', recipe],
          // Or Maven would remember a failed download, and not try it again for a day.
          '--update-snapshots',
          'org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies',
          `-DoutputDirectory=${folder}`,
          `-Dmaven.repo.local=${join(cacheFolder(), 'downloads', 'maven')}`,
        ],
        { env, signal: progress.signal },
      );
  };
  const folder = await installOnce({ title: `${title} with Maven`, name, recipe, installer }, progress);
  return { java, classPath: join(folder, '*') };
}

/** A browser for the console's tests, if there is one. None is ever downloaded. */
export function findChromium(): string | undefined {
  return [
    ...['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'].flatMap(onPath),
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ].find(isExecutable);
}

async function javaHome(java: string): Promise<string | undefined> {
  return /java\.home = (.+)/.exec(await execute(java, ['-XshowSettings:properties', '--version']))?.[1];
}
