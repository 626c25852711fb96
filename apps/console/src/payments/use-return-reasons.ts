import { useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';

export function useReturnReasons() {
  const call = useClient();
  return useQuery({
    queryKey: ['return-reasons'],
    queryFn: async () => (await call((client) => client.listReturnReasons())).items,
    staleTime: Infinity,
  });
}
