import { readEnvironment, runService } from '@countersign/runtime';
import { installTemporalRuntime } from '@countersign/saga-worker';
import { startTracing } from '@countersign/telemetry/start';
import { settingsSchema } from './settings.js';
import { startPaymentService } from './start.js';

await runService('payments', async (onStop) => {
  const settings = readEnvironment(settingsSchema);
  await startTracing('payments', onStop);
  installTemporalRuntime();
  await startPaymentService(settings, onStop);
});
