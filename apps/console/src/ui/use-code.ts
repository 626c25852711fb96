import { useQuery } from '@tanstack/react-query';

/**
 * A large module, fetched from the moment that its user mounts. With `lazy`, the fetch would wait for the data that
 * the module shows, and React would then keep the placeholder up for at least 300 ms.
 */
export function useCode<Module>(name: string, load: () => Promise<Module>): Module | undefined {
  return useQuery({
    queryKey: ['code', name],
    queryFn: load,
    staleTime: 'static',
    gcTime: Infinity,
    structuralSharing: false,
    retry: false,
    throwOnError: true,
  }).data;
}
