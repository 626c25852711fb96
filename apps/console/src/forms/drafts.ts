import type { Values } from '../api/shapes.js';
import { useSignedIn } from '../session/signed-in.js';

/**
 * What one person has typed into the forms of one process instance. It is in the tab's session storage, so it
 * outlasts a reload and a trip to the sign-in provider, and goes when they sign out or close the tab.
 */
export function useDrafts(instanceId: string) {
  const prefix = `draft/${encodeURIComponent(useSignedIn().person.subject)}/${instanceId}/`;
  return {
    read: (taskId: string) => JSON.parse(sessionStorage.getItem(prefix + taskId) ?? '{}') as Values,
    save: (taskId: string, values: Values) => sessionStorage.setItem(prefix + taskId, JSON.stringify(values)),
    discard: (taskId: string) => sessionStorage.removeItem(prefix + taskId),
    taskIds: () =>
      Object.keys(sessionStorage)
        .filter((key) => key.startsWith(prefix))
        .map((key) => key.slice(prefix.length)),
  };
}
