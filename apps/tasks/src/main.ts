import { readEnvironment, runService } from '@countersign/runtime';
import { settingsSchema } from './settings.js';
import { startTaskService } from './start.js';

await runService('tasks', async (onStop) => {
  await startTaskService(readEnvironment(settingsSchema), onStop);
});
