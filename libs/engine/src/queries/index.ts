import { historicActivities, historicTasks, historicVariables } from './history.js';
import { historicInstances, runningInstances } from './instances.js';
import { asyncJobs, deadLetterJobs, timerJobs } from './jobs.js';
import { openTasks } from './open-tasks.js';
import { definitions, deployments } from './repository.js';

export const LISTS = {
  deployments,
  definitions,
  runningInstances,
  openTasks,
  asyncJobs,
  timerJobs,
  deadLetterJobs,
  historicInstances,
  historicTasks,
  historicActivities,
  historicVariables,
};

export type ListName = keyof typeof LISTS;
