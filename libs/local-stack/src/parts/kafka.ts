import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageRoot } from '@countersign/runtime/light';
import { execute } from '../processes/execute.js';
import { assertListening } from '../processes/ports.js';
import { findKafka } from '../programs/programs.js';
import { hostAndPort } from '../stack/addresses.js';
import type { Part, Site } from './part.js';

export const KAFKA_USER = 'countersign';

const SCRAM_MECHANISMS = ['SCRAM-SHA-256', 'SCRAM-SHA-512'];

/** A small heap and the quick compiler alone: the broker shares a laptop with the rest of the stack. */
const JVM_OPTIONS = [
  '-Xmx512m',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
  '-Dorg.slf4j.simpleLogger.showDateTime=true',
  "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSX",
];

export const kafka: Part = {
  title: 'Kafka',
  logName: 'kafka',
  listeners: ['kafka', 'kafkaSasl', 'kafkaController'],

  async prepare(site) {
    const { java, classPath } = await findKafka(site);
    const jvm = [...JVM_OPTIONS, '-cp', classPath];
    const home = join(site.folder, 'kafka');
    await mkdir(home, { recursive: true, mode: 0o700 });

    if (!existsSync(join(home, 'data'))) {
      await rm(join(home, 'unfinished'), { recursive: true, force: true });
      await writeSettings(site, home, 'unfinished');
      // In a file that the JVM expands, the password stays out of the list of processes.
      await writeFile(join(home, 'format.args'), formatCommand(site).join('\n'), { mode: 0o600 });
      await execute(java, [...jvm, '@format.args'], { cwd: home, signal: site.signal });
      await rm(join(home, 'format.args'));
      await rename(join(home, 'unfinished'), join(home, 'data'));
    }
    await writeSettings(site, home, 'data');
    return {
      command: java,
      args: [...jvm, 'kafka.Kafka', 'server.properties'],
      options: { cwd: home },
      stopSignal: 'SIGTERM',
      // The broker opens its listeners last.
      probe: () => Promise.all([site.ports.kafka, site.ports.kafkaSasl].map(assertListening)),
    };
  },
};

function formatCommand({ secrets }: Site): string[] {
  return [
    ...['kafka.tools.StorageTool', 'format', '--config=server.properties'],
    `--cluster-id=${randomBytes(16).toString('base64url')}`,
    ...SCRAM_MECHANISMS.map(
      (mechanism) => `--add-scram=${mechanism}=[name=${KAFKA_USER},password=${secrets.kafkaPassword}]`,
    ),
  ];
}

async function writeSettings(
  { ports, urls, secrets, kafkaReachedAt = urls.kafka }: Site,
  home: string,
  dataFolder: string,
): Promise<void> {
  const forClients = (plain: string) => `PLAINTEXT://${plain},SASL://${urls.kafkaSasl}`;
  const controller = hostAndPort(ports.kafkaController);
  const security = 'org.apache.kafka.common.security';
  const lines = [
    await readFile(join(packageRoot(), 'infra', 'kafka', 'server.properties'), 'utf8'),
    `log.dirs=${dataFolder}`,
    `listeners=${forClients(urls.kafka)},CONTROLLER://${controller}`,
    `advertised.listeners=${forClients(kafkaReachedAt)}`,
    `controller.quorum.voters=1@${controller}`,
    `sasl.enabled.mechanisms=PLAIN,${SCRAM_MECHANISMS.join(',')}`,
    `listener.name.sasl.plain.sasl.jaas.config=${security}.plain.PlainLoginModule required user_${KAFKA_USER}="${secrets.kafkaPassword}";`,
    ...SCRAM_MECHANISMS.map(
      (mechanism) =>
        `listener.name.sasl.${mechanism.toLowerCase()}.sasl.jaas.config=${security}.scram.ScramLoginModule required;`,
    ),
  ];
  await writeFile(join(home, 'server.properties'), `${lines.join('\n')}\n`, { mode: 0o600 });
}
