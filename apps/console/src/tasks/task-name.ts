import type { Task } from '../api/shapes.js';
import { labelOf } from '../format/words.js';

export function nameOf(task: Task): string {
  return task.name ?? labelOf(task.taskDefinitionKey);
}
