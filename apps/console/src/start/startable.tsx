import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { useProcessApi } from '../api/process-api.js';

export interface Startable {
  id: string;
  key: string;
  version: number;
  name: string | null;
  description: string | null;
  startFormDefined: boolean;
}

export function useStartable() {
  const api = useProcessApi();
  return useQuery({
    queryKey: ['startable'],
    queryFn: async () => (await api.get<{ data: Startable[] }>('startable-definitions')).data,
  });
}

export function StartButton() {
  if (!useStartable().data?.length) return null;
  return (
    <Button component={Link} to="/start" variant="default" leftSection={<IconPlus size={16} aria-hidden />}>
      Start a process
    </Button>
  );
}
