import type { TaskHead } from '../api/shapes.js';
import { labelOf } from '../format/words.js';

export function nameOf(task: TaskHead): string {
  return task.name ?? labelOf(task.taskDefinitionKey);
}
