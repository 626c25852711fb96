import { ApiError, path } from '@countersign/client';
import { useDebouncedCallback } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useId, useRef, useState } from 'react';
import { useProcessApi } from '../api/process-api.js';
import { valuesOf, variablesOf, type Task, type Values, type Variable } from '../api/shapes.js';
import { unsentUnder, useUnsent } from './unsent.js';

const TYPING_PAUSE_MS = 800;

/** By task. */
export const draftsInTab = (subject: string, instanceId: string) =>
  unsentUnder(subject, `draft/${instanceId}/`);

/**
 * A task's draft. The service keeps it, so that it follows its author to another desk. The tab keeps each keystroke
 * until the service has it.
 */
export function useDraft({ id: taskId, rootProcessInstanceId }: Task) {
  const api = useProcessApi();
  const address = path`runtime/tasks/${taskId}/draft`;
  const unsent = useUnsent(`draft/${rootProcessInstanceId}/${taskId}`);
  const typed = useRef<Values>({});
  const [isSaved, setSaved] = useState(false);

  // Read once for each form that is opened.
  const query = useQuery({
    queryKey: ['draft', taskId, useId()],
    async queryFn() {
      const { variables } = await api.get<{ variables: Variable[] }>(address).catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 404) return { variables: [] };
        throw error;
      });
      return { ...valuesOf(variables), ...unsent.read() };
    },
    staleTime: 'static',
    gcTime: 0,
  });

  const { mutate } = useMutation({
    // One after the other, so that an older draft never overwrites a newer one.
    scope: { id: address },
    async mutationFn(changes: Values) {
      await api.send('PUT', address, { body: { variables: variablesOf({ ...query.data, ...changes }) } });
      if (changes !== typed.current) return;
      unsent.discard();
      setSaved(true);
    },
  });
  const save = useDebouncedCallback(mutate, { delay: TYPING_PAUSE_MS, flushOnUnmount: true });

  return {
    query,
    isSaved,
    change: (changed: Values) => {
      typed.current = { ...typed.current, ...changed };
      unsent.change(changed);
      setSaved(false);
      save(typed.current);
    },
    /** The form was submitted. */
    forget: () => {
      save.cancel();
      unsent.discard();
    },
  };
}
