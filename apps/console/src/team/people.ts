import { useQuery } from '@tanstack/react-query';
import { useProcessApi } from '../api/process-api.js';
import { useSignedIn } from '../session/signed-in.js';

export interface Colleague {
  subject: string;
  name: string | null;
  roles: string[];
  seenAt: string;
}

const FRESH_MS = 60_000;

/** Makes this person known to their colleagues, and reads who those are. */
export function usePeople(): Colleague[] {
  const api = useProcessApi();
  const { data } = useQuery({
    queryKey: ['people'],
    async queryFn({ client }) {
      const introduce = async () => (await api.send('PUT', 'people/me', {})).ok;
      await client.query({ queryKey: ['introduced'], queryFn: introduce, staleTime: 'static' });
      return api.get<{ data: Colleague[] }>('people');
    },
    staleTime: FRESH_MS,
  });
  return data?.data ?? [];
}

/** A token's subject is often an opaque id. Somebody who has never opened the console is shown by it all the same. */
export function useNames(): (subject: string) => string {
  const { person } = useSignedIn();
  const people = usePeople();
  return (subject) => [person, ...people].find((known) => known.subject === subject)?.name ?? subject;
}
