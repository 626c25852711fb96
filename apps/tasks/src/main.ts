import { readEnvironment, runService } from '@countersign/runtime';
import { startTracing } from '@countersign/telemetry/start';
import { settingsSchema } from './settings.js';
import { startTaskService } from './start.js';

await runService('tasks', async (onStop) => {
  const settings = readEnvironment(settingsSchema);
  await startTracing('tasks', onStop);
  await startTaskService(settings, onStop);
});
