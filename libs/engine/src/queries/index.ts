import { externalJobs } from '../external-jobs/listing.js';
import { records } from '../records/listing.js';
import { executions, subscriptions } from './executions.js';
import { historicActivities, historicTasks, historicVariables, runningActivities } from './history.js';
import { historicInstances, runningInstances } from './instances.js';
import { asyncJobs, deadLetterJobs, suspendedJobs, timerJobs } from './jobs.js';
import { openTasks } from './open-tasks.js';
import { changes, decisions, definitions, deployments, models } from './repository.js';

export const LISTS = {
  models,
  changes,
  deployments,
  definitions,
  decisions,
  records,
  externalJobs,
  runningInstances,
  runningActivities,
  executions,
  subscriptions,
  openTasks,
  asyncJobs,
  timerJobs,
  suspendedJobs,
  deadLetterJobs,
  historicInstances,
  historicTasks,
  historicActivities,
  historicVariables,
};

export type ListName = keyof typeof LISTS;
